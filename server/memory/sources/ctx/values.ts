import { closestName } from '#platform/spelling';
import type { YamlNode } from '#platform/yaml-tree';
import type { Problem } from '../source';

/** Takes plain values out of YAML nodes, and keeps a list of those that had the wrong shape. */
export class ValueReader {
  readonly problems: Problem[] = [];

  error(code: string, line: number, message: string): void {
    this.problems.push({ severity: 'error', code, line, message });
  }

  warn(code: string, line: number, message: string): void {
    this.problems.push({ severity: 'warning', code, line, message });
  }

  text(node: YamlNode | undefined, name: string): string | undefined {
    if (node?.kind === 'text') return node.value.trim() || undefined;
    if (node && node.kind !== 'empty') {
      const fix = node.kind === 'map' ? '; if it holds ": ", put it in quotes' : '';
      this.error('INVALID_VALUE', node.line, `${name} must be text, not a ${node.kind}${fix}`);
    }
    return undefined;
  }

  flag(node: YamlNode | undefined, name: string): boolean | undefined {
    const text = this.text(node, name);
    if (text === undefined || !node) return undefined;
    if (/^(true|yes|on)$/i.test(text)) return true;
    if (!/^(false|no|off)$/i.test(text)) this.error('INVALID_VALUE', node.line, `${name} must be true or false`);
    return undefined;
  }

  /** A single value stands for a list of one. */
  items(node: YamlNode | undefined): YamlNode[] {
    const items = node?.kind === 'list' ? node.items : [node];
    return items.filter((item): item is YamlNode => item !== undefined && item.kind !== 'empty');
  }

  texts(node: YamlNode | undefined, name: string): string[] {
    return this.items(node).flatMap((item) => this.text(item, `each of ${name}`) ?? []);
  }

  /** Values that YAML ends at a `#`, such as `since #42`. A comment that was meant as one has a space after its mark. */
  checkCuts(node: YamlNode): void {
    if (node.kind === 'list') for (const item of node.items) this.checkCuts(item);
    if (node.kind === 'map') for (const { value } of node.fields) this.checkCuts(value);
    const cut = node.kind === 'text' && node.bare ? /^\w+/.exec(node.comment ?? '')?.[0] : undefined;
    if (cut) this.warn('CUT_VALUE', node.line, `" #${cut}" starts a comment; put the value in quotes to keep it`);
  }

  /** Keys that are nearly a known one. Others are the team's own, and are left alone. */
  checkSpelling(node: YamlNode | undefined, known: readonly string[]): void {
    for (const { key, line } of node?.kind === 'map' ? node.fields : []) {
      const meant = known.includes(key) ? null : closestName(key, known);
      if (meant) this.error('UNKNOWN_FIELD', line, `unknown field "${key}"; did you mean "${meant}"?`);
    }
  }
}
