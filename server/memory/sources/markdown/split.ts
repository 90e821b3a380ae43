import type { Heading, List, ListItem, RootContent, Table } from 'mdast';
import { linesOf } from '#platform/markdown/document';
import { oneLine } from '#platform/text';
import { readCheck } from '../checks/read-check';
import { statesRule } from '../mentions';
import type { DraftFact } from '../source';
import {
  blocksOf,
  depthOf,
  isBannedAfterwards,
  isCode,
  passageEnd,
  procedureEnd,
  topBlocksOf,
  type Block,
} from './blocks';
import { hasParts, isLinePerRule } from './pieces';
import type { PreparedMarkdown } from './prepare';
import { Trail, type Label } from './trail';
import {
  asOneLine,
  endsSentence,
  isBoldLine,
  isConjunction,
  isLabel,
  isTitle,
  pointsOnward,
  qualifies,
  rawOf,
  wordingOf,
} from './wording';

/** A longer lead-in is a text of its own, and is one fact with a body of about its size. */
const SHORT_LEAD_IN = 140;
const LONGEST_LEAD_IN = 1000;
/** Lines with no blank one between them belong together, unless that is too much to serve. */
const LONGEST_PARAGRAPH = 1500;
const MOST_LEAD_INS = 8;
const FILE_TITLE = /^\W*(AGENTS|CLAUDE|GEMINI)(\.\w+)*\W*$/i;

/** A lead-in, and what it introduces: the lists right after it, paragraphs, or further lead-ins with theirs. */
interface Opening {
  label: Label;
  reach: 'parts' | 'prose' | 'labels';
  /** Bold and with no colon, it stands for a heading, and outlasts plain lead-ins. */
  isHeading?: boolean;
  /** Nothing but its shortness marks it. */
  isBare?: boolean;
}

function staysWithBody(leadIn: string, body: number): boolean {
  return leadIn.length > LONGEST_LEAD_IN || (leadIn.length > SHORT_LEAD_IN && body <= 2 * leadIn.length);
}

function isMarkedAsLeadIn(block: Block | undefined, next: Block | undefined): boolean {
  if (block?.kind !== 'prose' || !next || block.text.length > LONGEST_LEAD_IN) return false;
  if (isLabel(block.text) || pointsOnward(block.text)) return true;
  if (next.kind === 'heading' || next.kind === 'break') return false;
  return isTitle(block.text) && (next.kind !== 'prose' || endsSentence(next.text));
}

/** Splits a document into facts: list items, table rows and paragraphs, each under the words that introduce it. */
class Splitter {
  private readonly facts: DraftFact[] = [];
  private readonly text: string;
  private readonly trail: Trail;

  constructor({ text, tags }: PreparedMarkdown) {
    this.text = text;
    this.trail = new Trail(tags);
  }

  private add(line: number, endLine: number, content: string, leadIns: Label[], more?: Partial<DraftFact>): void {
    if (/[\p{L}\p{N}]/u.test(content))
      this.facts.push({ ...this.trail.draft(line, endLine, content, leadIns), ...more });
  }

  private addWhole(blocks: Block[], leadIns: Label[]): void {
    const kept = blocks.filter(({ kind }) => kind !== 'break');
    this.add(kept[0]?.line ?? 1, kept.at(-1)?.endLine ?? 1, kept.map(({ text }) => text).join('\n'), leadIns);
  }

  private heading(node: Heading, next: Block | undefined): void {
    const title = node.children.map((child) => rawOf(this.text, child)).join('');
    const [line, endLine] = linesOf(node);
    this.trail.leave(node.depth);
    const isSentence = statesRule(title) || title.split(' ').length > 3 || /\p{Lo}{6}/u.test(title);
    if (isSentence && (!next || depthOf(next) <= node.depth)) this.add(line, endLine, oneLine(title), []);
    this.trail.enter(this.trail.label(FILE_TITLE.test(title) ? '' : title, line), node.depth);
  }

  private paragraph(block: Block, leadIns: Label[]): void {
    const lines = block.node && block.text.length > LONGEST_PARAGRAPH ? rawOf(this.text, block.node).split('\n') : [];
    if (!isLinePerRule(lines)) return this.addWhole([block], leadIns);
    let own: Label[] = [];
    for (const [index, written] of lines.entries()) {
      const [text, line] = [oneLine(written), block.line + index];
      const opens = index < lines.length - 1 && (isLabel(text) || pointsOnward(text)) && !own[0]?.unclaimed;
      if (opens) own = [this.trail.leadIn({ text, line, endLine: line }, leadIns)];
      else this.add(line, line, text, [...leadIns, ...own]);
    }
  }

  private item(node: ListItem, whole: string, endLine: number, leadIns: Label[]): void {
    const [[line], [first, ...rest]] = [linesOf(node), node.children];
    const parent = first?.type === 'paragraph' ? wordingOf(this.text, first) : '';
    const isAsWritten = endLine === linesOf(node)[1];
    if (
      !isAsWritten ||
      !hasParts(node, whole) ||
      parent === '' ||
      staysWithBody(parent, whole.length - parent.length)
    ) {
      this.add(line, endLine, whole, leadIns);
    } else
      this.walk(blocksOf(this.text, rest), [
        ...leadIns,
        this.trail.leadIn({ text: parent, line, endLine: linesOf(first ?? node)[1] }, leadIns),
      ]);
  }

  /** Adds an item to the fact that the `previous` one became. False if it became none. */
  private extend(previous: ListItem | undefined, text: string, endLine: number): boolean {
    const last = this.facts.at(-1);
    if (!previous || last?.endLine !== linesOf(previous)[1]) return false;
    Object.assign(last, { endLine, content: `${last.content}\n${text}` });
    return true;
  }

  /** With no blank line before it, the next list's lead-in is parsed as the end of an item. */
  private swallowedLeadIn(item: ListItem): string | null {
    const raw = rawOf(this.text, item);
    const last = raw.slice(raw.lastIndexOf('\n') + 1);
    if (last === raw || last.search(/\S/) >= (item.position?.start.column ?? 1) || /^\s*(\p{Ll}|[-*+>] )/u.test(last))
      return null;
    return isLabel(last.trim()) || isTitle(last.trim()) || pointsOnward(last) ? oneLine(last) : null;
  }

  /** `code` is what follows the list, which belongs to its last item. */
  private list(node: List, code: Block[], outer: Label[], given: Label[]): void {
    let [introduced, own]: [Label[], Label[]] = [given, []];
    for (const [index, item] of node.children.entries()) {
      const [[line, endLine], text] = [linesOf(item), wordingOf(this.text, item)];
      const [leadIns, isLast] = [[...outer, ...introduced, ...own], index === node.children.length - 1];
      const swallowed = isLast ? null : this.swallowedLeadIn(item);
      if (isLast && code.length > 0)
        this.addWhole([{ kind: 'prose', node: item, line, endLine, text }, ...code], leadIns);
      else if (swallowed !== null && text.endsWith(swallowed)) {
        this.item(item, text.slice(0, -swallowed.length).trim(), endLine - 1, leadIns);
        [introduced, own] = [[this.trail.leadIn({ text: swallowed, line: endLine, endLine }, outer)], []];
      } else if (!isLast && item.children.length === 1 && text.length <= SHORT_LEAD_IN && /[:：]\**$/.test(text)) {
        own = [
          ...own.filter(({ unclaimed }) => unclaimed).slice(-MOST_LEAD_INS),
          this.trail.leadIn({ text, line, endLine }, leadIns),
        ];
      } else if (!qualifies(text) || !this.extend(node.children[index - 1], text, endLine))
        this.item(item, text, endLine, leadIns);
    }
  }

  /** However short, each such item is a rule to be counted, turned off or made to block by itself. */
  private hasSeveralChecks(list: List, leadIns: Label[]): boolean {
    const context = this.trail.contextAt(linesOf(list)[0], leadIns);
    return list.children.filter((item) => readCheck({ context, content: wordingOf(this.text, item) })).length > 1;
  }

  private table({ children: [header, ...rows] }: Table, leadIns: Label[]): void {
    const columns = header ? [this.trail.label(wordingOf(this.text, header), linesOf(header)[0])] : [];
    const groups: Block[][] = [];
    for (const node of rows) {
      const [line, endLine] = linesOf(node);
      const row: Block = { kind: 'prose', node, line, endLine, text: wordingOf(this.text, node) };
      // A row whose first cell is empty goes on from the one above.
      if (row.text.startsWith('|') && groups.length > 0) groups.at(-1)?.push(row);
      else groups.push([row]);
    }
    for (const group of groups) this.addWhole(group, [...leadIns, ...columns]);
  }

  /** Returns the index after what it took. `given` introduces this block, and `outer` more than it. */
  private parts(blocks: Block[], at: number, block: Block, outer: Label[], given: Label[]): number {
    const [{ node, codeParts = [] }, leadIns] = [block, [...outer, ...given]];
    let end = at + 1;
    if (node?.type === 'list') while (isCode(blocks[end])) end++;
    if (isBannedAfterwards(blocks, end - 1)) this.addWhole(blocks.slice(at, ++end), leadIns);
    else if (node?.type === 'table') this.table(node, leadIns);
    else if (node?.type === 'blockquote') this.walk(blocksOf(this.text, node.children), leadIns);
    else if (node?.type !== 'list') {
      for (const { offset, lines, content, folder, path } of codeParts) {
        const [line, inFolder] = [block.line + offset, folder ? [this.trail.label(folder, block.line)] : []];
        const row = folder === undefined ? {} : { isTreeRow: true, paths: path ? [path] : [], namesNothing: !path };
        this.add(line, line + lines - 1, content, [...leadIns, ...inFolder], row);
      }
    } else if (asOneLine(this.text, node) !== null && !this.hasSeveralChecks(node, leadIns))
      this.addWhole(blocks.slice(at, end), leadIns);
    else this.list(node, blocks.slice(at + 1, end), outer, given);
    return end;
  }

  /** What a paragraph introduces. Null when it stands for itself. */
  private reachOf(blocks: Block[], at: number, { text }: Block): Opening['reach'] | null {
    const [next, further] = [blocks[at + 1], blocks[at + 2]];
    if (next?.kind === 'parts') return staysWithBody(text, next.text.length) ? null : 'parts';
    if (next?.kind === 'exhibit' && next.isApart) return isMarkedAsLeadIn(blocks[at], next) ? 'prose' : null;
    if (next?.kind !== 'prose') return null;
    if (isMarkedAsLeadIn(blocks[at], next)) return isMarkedAsLeadIn(next, further) ? 'labels' : 'prose';
    // A lead-in may take two short paragraphs.
    const isHalf = further?.kind === 'parts' && !isLabel(next.text) && text.length + next.text.length <= SHORT_LEAD_IN;
    return isHalf ? 'parts' : null;
  }

  private stillOpen(open: Opening[], blocks: Block[], at: number, reach: Opening['reach'] | null): Opening[] {
    const block = blocks[at];
    if (block?.kind === 'heading' || block?.kind === 'break') return open.filter(({ label }) => label.unclaimed);
    if (block?.kind !== 'prose') return open;
    const isMarked = isMarkedAsLeadIn(block, blocks[at + 1]);
    return open.filter((held) => {
      if (held.label.unclaimed) return true;
      if (held.reach === 'parts') return isConjunction(block.text);
      if (!isMarked) return held.reach === 'prose' || held.isHeading === true || reach !== null;
      // A few bare words may as well be one more rule, so they end only their like.
      if (!isLabel(block.text) && isTitle(block.text) && !held.isBare) return true;
      if (held.isHeading && !isBoldLine(block.text)) return true;
      return held.reach === 'labels' && reach !== 'labels';
    });
  }

  split(blocks: Block[]): DraftFact[] {
    this.walk(blocks, []);
    return [...this.facts, ...this.trail.leftOver()].sort((a, b) => a.line - b.line);
  }

  private walk(blocks: Block[], inherited: Label[]): void {
    let open: Opening[] = [];
    for (let at = 0, block = blocks[0]; block; block = blocks[at]) {
      const next = blocks[at + 1];
      const procedure = procedureEnd(blocks, at, this.trail.depth - Number(depthOf(block) <= this.trail.depth));
      const reach = block.kind === 'prose' && open.length < MOST_LEAD_INS ? this.reachOf(blocks, at, block) : null;
      open = this.stillOpen(open, blocks, at, reach);
      const leadIns = [...inherited, ...open.map(({ label }) => label)];
      let end = at + 1;
      if (procedure > at) {
        this.trail.leave(depthOf(block));
        this.addWhole(blocks.slice(at, (end = procedure)), leadIns);
      } else if (block.node?.type === 'heading') this.heading(block.node, next);
      else if (block.kind === 'parts') {
        const own = open.filter((held) => held.reach === 'parts').length;
        end = this.parts(
          blocks,
          at,
          block,
          leadIns.slice(0, leadIns.length - own),
          leadIns.slice(leadIns.length - own),
        );
      } else if (reach !== null) {
        const isHeading = isBoldLine(block.text) && !/[:：]\**$/.test(block.text);
        open.push({
          label: this.trail.leadIn(block, leadIns),
          reach,
          isHeading,
          isBare: !isLabel(block.text) && isTitle(block.text),
        });
      } else if (next?.kind === 'heading' && depthOf(next) > this.trail.depth && isMarkedAsLeadIn(block, next)) {
        this.trail.enter(this.trail.leadIn(block, leadIns), depthOf(next) - 0.5);
      } else if (block.kind === 'prose' && next?.kind === 'parts') {
        end = Math.max(at + 2, procedureEnd(blocks, at + 1, 0));
        while (blocks[end]?.kind === 'parts' || isCode(blocks[end]))
          end = Math.max(end + 1, procedureEnd(blocks, end, 0));
        this.addWhole(blocks.slice(at, end), leadIns);
      } else if (block.kind !== 'break') {
        end = passageEnd(blocks, at);
        if (end === at + 1 && block.kind === 'prose') this.paragraph(block, leadIns);
        else this.addWhole(blocks.slice(at, end), leadIns);
        // "Never write this:" also introduces a list that comes after its code.
        if (block.kind === 'prose' && blocks[end]?.kind === 'parts') {
          open.push({ label: this.trail.label(block.text, block.line), reach: 'parts' });
        }
      }
      at = end;
    }
  }
}

export function splitMarkdown(prepared: PreparedMarkdown, nodes: RootContent[]): DraftFact[] {
  return new Splitter(prepared).split(topBlocksOf(prepared, nodes));
}
