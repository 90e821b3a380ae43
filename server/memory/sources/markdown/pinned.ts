import { codeLinesOf, type Markdown } from '#platform/markdown/document';
import { redact } from '#platform/secrets';
import { lineAt } from '#platform/text';
import { textId } from '../ctx/reader';
import type { Format } from '../formats';
import type { DraftFact, SourceReading } from '../source';
import { otherToolsBlocks } from './generated';
import { readMarkdown } from './reader';

function idsOf({ content, pieces = [] }: DraftFact): string[] {
  return [content, ...pieces.map(({ text }) => text)].map((text) => textId(redact(text)));
}

/** Adds what is pinned in the blocks that other tools generate. A person has asked for that, whoever wrote it. */
export function withPinned(
  reading: SourceReading,
  markdown: Markdown,
  format: Format,
  pinned: string[] = [],
): SourceReading {
  const blocks = pinned.length > 0 ? otherToolsBlocks(markdown, codeLinesOf(markdown)) : [];
  if (blocks.length === 0) return reading;
  const isInBlock = ({ line }: DraftFact): boolean =>
    blocks.some(({ start, end }) => line >= lineAt(markdown.text, start) && line <= lineAt(markdown.text, end));
  const elsewhere = new Set(reading.facts.flatMap(idsOf));
  const isPinned = (fact: DraftFact): boolean => idsOf(fact).some((id) => pinned.includes(id) && !elsewhere.has(id));
  const kept = readMarkdown(markdown, format, true).facts.filter((fact) => isInBlock(fact) && isPinned(fact));
  return { ...reading, facts: [...reading.facts, ...kept].sort((a, b) => a.line - b.line) };
}
