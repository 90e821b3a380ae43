import type { Code, Heading as HeadingNode, List, ListItem, Nodes, Paragraph, RootContent, Table } from 'mdast';
import { clip, oneLine } from '#platform/text';
import type { DraftFact } from '../source';
import { pathsIn, statesRule } from '../mentions';
import { splitCodeBlock } from './code-blocks';
import type { PreparedMarkdown, TagSpan } from './prepare';

const LEAD_IN_CHARACTERS = 140;
const WHOLE_ITEM_CHARACTERS = 500;
const TINY_ITEM_BYTES = 22;

const NEGATION =
  /\b(never|not|don'?t|avoid|forbidden|prohibit\w*|banned|bad|wrong|anti.?patterns?|deprecated)\b|❌|禁止|不要|しない/i;

/** A row of such a table explains itself. */
const PLAIN_HEADER =
  /^(file|path|directory|folder|module|name|symbol)s? ?\| ?(purpose|role|description|responsibility|contents?|notes?)$/i;

interface Heading {
  depth: number;
  title: string;
}

function lineOf(node: Nodes): number {
  return node.position?.start.line ?? 1;
}

function asLabel(text: string): string {
  return clip(oneLine(text.replaceAll('**', '')).replace(/[:：]$/, ''), LEAD_IN_CHARACTERS);
}

function filesIn(text: string): string[] {
  return pathsIn(text).filter((path) => /\.[a-z]\w{0,4}$/.test(path));
}

/** Under "Assertions in `builder.rs`:", an item that names no file of its own is about that one. */
function inheritedFiles(content: string, labels: string[]): string[] {
  const named = labels.map(filesIn).findLast((files) => files.length > 0);
  return named && filesIn(content).length === 0 ? named : [];
}

/** Splits a document into facts: list items, table rows and paragraphs, each under the words that introduce it. */
class BlockSplitter {
  readonly facts: DraftFact[] = [];
  private readonly text: string;
  private readonly tags: TagSpan[];
  private headings: Heading[] = [];

  constructor(text: string, tags: TagSpan[]) {
    this.text = text;
    this.tags = tags;
  }

  private raw(node: Nodes): string {
    return this.text.slice(node.position?.start.offset, node.position?.end.offset);
  }

  /** Prose is unwrapped. Code and nested lists keep their lines. */
  private render(node: Nodes): string {
    const indent = new RegExp(`\\n[ \\t>]{0,${(node.position?.start.column ?? 1) - 1}}`, 'g');
    if (node.type === 'paragraph') return oneLine(this.raw(node).replaceAll(indent, '\n'));
    if (node.type === 'listItem') return node.children.map((child) => this.render(child)).join('\n');
    return this.raw(node).replaceAll(indent, '\n').trim();
  }

  private add(line: number, content: string, leadIns: string[], path?: string): void {
    if (!/[\p{L}\p{N}]/u.test(content)) return;
    const titles = this.headings.map(({ title }) => title);
    const last = this.headings.length - 1;
    // "Example" says little without the heading above it, and under "Never" a line means its opposite.
    const isNeeded = ({ depth, title }: Heading, index: number): boolean =>
      index === last || NEGATION.test(title) || (index === last - 1 && depth > 1 && (titles[last]?.length ?? 0) < 16);
    const needed = this.headings.filter(isNeeded).map(({ title }) => title);
    const tags = this.tags.filter(({ from, to }) => from < line && line < to).map(({ name }) => name);
    const context = [...needed, ...tags.filter((name) => NEGATION.test(name)), ...leadIns].filter(Boolean).join(' › ');
    const keywords = [...titles, ...tags, ...leadIns].join(' ');
    const paths = path ? [path] : inheritedFiles(content, [...titles.slice(-1), ...leadIns]);
    this.facts.push({ section: 'rules', entryId: null, line, context, content, keywords, paths });
  }

  private heading(node: HeadingNode, next: RootContent | undefined): void {
    const text = node.children.map((child) => this.raw(child)).join('');
    this.headings = this.headings.filter(({ depth }) => depth < node.depth);
    const isBare = !next || (next.type === 'heading' && next.depth <= node.depth);
    if (isBare && statesRule(text) && text.split(' ').length > 3) this.add(lineOf(node), oneLine(text), []);
    this.headings.push({ depth: node.depth, title: asLabel(text) });
  }

  private paragraph(node: Paragraph, leadIns: string[]): void {
    const lines = this.raw(node).split('\n');
    const isSentence = (line: string): boolean => /[.!?。]\s*$/.test(line) || /^\s*(\*\*|[•・])/.test(line);
    const isRulePerLine = lines.length >= 3 && lines.every(isSentence);
    if (isRulePerLine) lines.forEach((line, index) => this.add(lineOf(node) + index, oneLine(line), leadIns));
    else this.add(lineOf(node), this.render(node), leadIns);
  }

  private item(node: ListItem, number: string, leadIns: string[]): void {
    const whole = this.render(node);
    const isSplittable =
      node.children.length > 1 && node.children.some(({ type }) => type === 'list' || type === 'table');
    if (whole.length <= WHOLE_ITEM_CHARACTERS || !isSplittable) this.add(lineOf(node), `${number}${whole}`, leadIns);
    else this.walk(node.children, leadIns, true);
  }

  private list(node: List, leadIns: string[]): void {
    const numberOf = (index: number): string => (node.ordered ? `${(node.start ?? 1) + index}. ` : '');
    const texts = node.children.map((item, index) => `${numberOf(index)}${this.render(item)}`);
    const averageBytes = Buffer.byteLength(texts.join('')) / texts.length;
    const areTiny = texts.length <= 30 && averageBytes <= TINY_ITEM_BYTES && !texts.some((text) => /[\n`]/.test(text));
    if (areTiny && texts.length >= 3) this.add(lineOf(node), texts.join('; '), leadIns);
    else node.children.forEach((item, index) => this.item(item, numberOf(index), leadIns));
  }

  private table(node: Table, leadIns: string[]): void {
    const rows = node.children.map((row) => {
      const text = oneLine(this.raw(row)).replaceAll(/^\| ?| ?\|$/g, '');
      return { line: lineOf(row), text };
    });
    const [header, ...body] = rows;
    const labels = PLAIN_HEADER.test(header?.text ?? '') ? leadIns : [...leadIns, asLabel(header?.text ?? '')];
    for (const { line, text } of body) this.add(line, text, labels);
  }

  private code(node: Code, introduction: Paragraph | null, leadIns: string[]): void {
    const parts = splitCodeBlock(node.lang ?? '', node.value);
    if (!parts) {
      const content = [introduction, node].flatMap((part) => (part ? this.render(part) : [])).join('\n');
      this.add(lineOf(introduction ?? node), content, leadIns);
      return;
    }
    if (introduction) this.paragraph(introduction, leadIns);
    for (const { offset, content, folder, path } of parts) {
      this.add(lineOf(node) + offset, content, folder ? [...leadIns, folder] : leadIns, path);
    }
  }

  /** A short introduction is only a label for what follows. A longer one is also a fact itself. */
  private leadIn(node: Paragraph, leadIns: string[], isParentItem: boolean): string[] {
    const text = this.render(node);
    const isLabel = isParentItem || /[:：](\*\*)?$|^\*\*[^*]+\*\*$/.test(text);
    if (isLabel && text.length <= LEAD_IN_CHARACTERS) return [...leadIns, asLabel(text)];
    this.paragraph(node, leadIns);
    if (!isLabel) return leadIns;
    const sentences = text.split(/(?<=[.。]) /);
    return [...leadIns, asLabel((isParentItem ? sentences[0] : sentences.at(-1)) ?? '')];
  }

  walk(nodes: RootContent[], leadIns: string[], inItem = false): void {
    let introduced = leadIns;
    nodes.forEach((node, index) => {
      const [previous, next] = [nodes[index - 1], nodes[index + 1]];
      if (node.type === 'heading') {
        this.heading(node, next);
      } else if (node.type === 'paragraph' && (next?.type === 'list' || next?.type === 'table')) {
        introduced = this.leadIn(node, leadIns, inItem && index === 0);
        return;
      } else if (node.type === 'paragraph' && next?.type !== 'code') this.paragraph(node, leadIns);
      else if (node.type === 'code' && previous?.type === 'paragraph') {
        this.code(node, previous, leadIns);
        // "Never write either of these:" also introduces the blocks after the first.
        introduced = next?.type === 'code' ? [...leadIns, asLabel(this.render(previous))] : leadIns;
        return;
      } else if (node.type === 'code') {
        this.code(node, null, introduced);
        if (next?.type === 'code') return;
      } else if (node.type === 'list') this.list(node, introduced);
      else if (node.type === 'table') this.table(node, introduced);
      else if (node.type === 'blockquote') this.walk(node.children, leadIns);
      introduced = leadIns;
    });
  }
}

export function splitMarkdown({ text, tags }: PreparedMarkdown, blocks: RootContent[]): DraftFact[] {
  const splitter = new BlockSplitter(text, tags);
  splitter.walk(blocks, []);
  return splitter.facts;
}
