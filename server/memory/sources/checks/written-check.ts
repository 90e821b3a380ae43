import { messageOf } from '#platform/errors';
import { shortHash } from '#platform/ids';
import { parseInput } from '#platform/input';
import { redact } from '#platform/secrets';
import { dataOf } from '#platform/yaml/data';
import type { YamlNode } from '#platform/yaml/tree';
import { checkEntry, writtenCheck, type Check, type CheckEntry } from '#shared/checks';
import type { FactCheck, OwnCheck, WrittenCheck } from '../../fact';
import { checkFaults, compileCheck } from './compile-check';

export function factCheck(definition: Check, { folder, patterns }: FactCheck['scope']): FactCheck {
  return { definition, compiled: compileCheck(definition, folder), scope: { folder, patterns } };
}

/** Why a well-formed entry would still not do what its author meant. */
export function entryFault(entry: CheckEntry): string | undefined {
  if (entry === 'off') return undefined;
  const text = JSON.stringify(entry);
  return redact(text) === text ? checkFaults(entry)[0] : 'it holds what looks like a secret';
}

/** The entry, or the reason why it is not used. */
export function readCheckEntry(node: YamlNode): { entry: CheckEntry } | { fault: string } {
  try {
    // The union's own message would not say which key is wrong.
    const entry = parseInput(node.kind === 'map' ? writtenCheck : checkEntry, dataOf(node));
    const fault = entryFault(entry);
    return fault === undefined ? { entry } : { fault };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

export function ownCheck(definition: Check, scope: FactCheck['scope']): OwnCheck {
  const check = factCheck(definition, scope);
  return { ...check, id: shortHash(12, JSON.stringify([definition, check.scope])) };
}

export function compileEntry(entry: CheckEntry, scope: FactCheck['scope']): WrittenCheck {
  if (entry === 'off') return { isOff: true };
  const { on_break: onBreak, ...definition } = entry;
  return Object.keys(definition).length === 0 ? { onBreak } : { onBreak, own: ownCheck(definition, scope) };
}
