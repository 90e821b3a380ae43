import { pathsIn } from '../mentions';
import type { DraftFact } from '../source';
import type { TagSpan } from './prepare';
import { asLabel } from './wording';

/** Words that stand over facts: a heading, a tag, a lead-in or a table's header. */
export interface Label {
  text: string;
  line: number;
  /** The last line that it can reach, because the tag around it closes there. */
  until: number;
  files: string[];
  /** A lead-in's own words, until the first fact under it has taken them on. */
  unclaimed?: string;
}

interface Passage {
  text: string;
  line: number;
  endLine: number;
}

function filesIn(text: string): string[] {
  return pathsIn(text).filter((path) => /\.[a-z][\w+]{0,4}$/.test(path));
}

/** The headings and tags above the place that is being read. It is read from top to bottom. */
export class Trail {
  private headings: (Label & { depth: number })[] = [];
  private openTags: Label[] = [];
  private readonly tags: TagSpan[];
  private readonly leadIns: [Label, DraftFact][] = [];
  private nextTag = 0;

  constructor(tags: TagSpan[]) {
    this.tags = tags;
  }

  private moveTo(line: number): void {
    for (let tag = this.tags[this.nextTag]; tag && tag.from < line; tag = this.tags[++this.nextTag]) {
      if (tag.to > line) this.openTags.push({ text: asLabel(tag.name), line: tag.from, until: tag.to, files: [] });
    }
    this.openTags = this.openTags.filter(({ until }) => until > line);
    this.headings = this.headings.filter(({ until }) => until >= line);
  }

  label(written: string, line: number): Label {
    this.moveTo(line);
    const text = asLabel(written);
    const next = this.tags[this.nextTag];
    const until = next?.from === line ? next.to : (this.openTags.at(-1)?.until ?? Infinity);
    return { text, line, until, files: filesIn(text) };
  }

  leadIn({ text, line, endLine }: Passage, above: Label[]): Label {
    const label = { ...this.label(text, line), unclaimed: text };
    this.leadIns.push([label, { ...this.draftUnder(this.over(line, above), line, endLine, text), paths: [] }]);
    return label;
  }

  /** Lead-ins with nothing under them, each as a fact of its own. */
  leftOver(): DraftFact[] {
    return this.leadIns.flatMap(([{ unclaimed }, draft]) => (unclaimed ? draft : []));
  }

  get depth(): number {
    return this.headings.at(-1)?.depth ?? 0;
  }

  leave(depth: number): void {
    this.headings = this.headings.filter((heading) => heading.depth < depth);
  }

  enter(label: Label, depth: number): void {
    this.headings.push(Object.assign(label, { depth }));
  }

  private over(line: number, leadIns: Label[]): Label[] {
    this.moveTo(line);
    const labels = [...this.headings, ...this.openTags, ...leadIns.filter(({ until }) => until >= line)];
    return labels.sort((a, b) => a.line - b.line);
  }

  private draftUnder(labels: Label[], line: number, endLine: number, content: string): DraftFact {
    const texts = labels.map(({ text }) => text).filter((text) => text !== '');
    return {
      section: 'rules',
      entryId: null,
      line,
      endLine,
      context: texts.join(' › '),
      content,
      keywords: texts.join(' '),
    };
  }

  contextAt(line: number, leadIns: Label[]): string {
    return this.draftUnder(this.over(line, leadIns), line, line, '').context;
  }

  /** A fact with all that stands over it. */
  draft(line: number, endLine: number, content: string, leadIns: Label[]): DraftFact {
    const labels = this.over(line, leadIns);
    const leadIn = labels.flatMap(({ unclaimed }) => unclaimed ?? []).join('\n') || undefined;
    for (const label of labels) label.unclaimed = undefined;
    // Under "Assertions in `builder.rs`:", an item that names no file of its own is about that one.
    const named = [...this.headings.slice(-1), ...leadIns].findLast(({ files }) => files.length > 0)?.files ?? [];
    const paths = named.length > 0 && filesIn(content).length === 0 ? named : [];
    return { ...this.draftUnder(labels, line, endLine, content), paths, leadIn };
  }
}
