import type { ListItem, RootContent } from 'mdast';
import { linesOf } from '#platform/markdown/document';
import type { DraftFact, DraftPiece } from '../source';
import { splitCodeBlock } from './code-blocks';
import { asOneLine, numberOf, rawOf, wordingOf } from './wording';

// A key is a hash of a piece's text: a step, a row, a line, a paragraph with its code. People keep keys in their config,
// so what counts as a piece must not change, however pieces are put together into facts.

const WHOLE_ITEM_CHARACTERS = 500;

export function isLinePerRule(lines: string[]): boolean {
  return lines.length >= 3 && lines.every((line) => /[.!?。]$/.test(line.trimEnd()) || /^\s*(\*\*|[•・])/.test(line));
}

/** Whether an item is long, and holds a list or a table. */
export function hasParts({ children }: ListItem, wording: string): boolean {
  const holdsParts = children.length > 1 && children.some(({ type }) => type === 'list' || type === 'table');
  return holdsParts && wording.length > WHOLE_ITEM_CHARACTERS;
}

function piecesIn(text: string, nodes: RootContent[]): DraftPiece[] {
  const codeParts = nodes.map((node) => (node.type === 'code' ? splitCodeBlock(node.lang ?? '', node.value) : null));
  return nodes.flatMap((node, index): DraftPiece[] => {
    const [[line], previous, next, parts] = [linesOf(node), nodes[index - 1], nodes[index + 1], codeParts[index]];
    if (node.type === 'blockquote') return piecesIn(text, node.children);
    if (node.type === 'heading') {
      const isBare = !next || (next.type === 'heading' && next.depth <= node.depth);
      return isBare ? [{ line, text: node.children.map((child) => rawOf(text, child)).join('') }] : [];
    }
    if (node.type === 'table')
      return node.children.slice(1).map((row) => ({ line: linesOf(row)[0], text: wordingOf(text, row) }));
    if (parts) return parts.map(({ offset, content, piece }) => ({ line: line + offset, text: piece ?? content }));
    if (node.type === 'code') {
      const introduction = previous?.type === 'paragraph' ? `${wordingOf(text, previous)}\n` : '';
      return [{ line, text: `${introduction}${wordingOf(text, node)}` }];
    }
    if (node.type === 'list') {
      const whole = asOneLine(text, node);
      if (whole !== null) return node.children.map((item) => ({ line: linesOf(item)[0], text: whole, list: line }));
      return node.children.flatMap((item, place) => {
        const wording = wordingOf(text, item);
        if (hasParts(item, wording)) return piecesIn(text, item.children);
        return [{ line: linesOf(item)[0], text: `${numberOf(node, place)}${wording}` }];
      });
    }
    if (node.type !== 'paragraph' || (next?.type === 'code' && !codeParts[index + 1])) return [];
    const lines = rawOf(text, node).split('\n');
    if (!isLinePerRule(lines)) return [{ line, text: wordingOf(text, node) }];
    return lines.map((each, place) => ({ line: line + place, text: each }));
  });
}

/** Gives each piece to the fact that holds it. A lead-in goes to the first fact under it. */
export function withPieces(facts: DraftFact[], text: string, nodes: RootContent[]): DraftFact[] {
  const held = facts.map((fact): DraftFact & { pieces: DraftPiece[] } => ({ ...fact, pieces: [] }));
  let at = 0;
  for (const piece of piecesIn(text, nodes)) {
    while ((held[at]?.endLine ?? Infinity) < piece.line) at++;
    const fact = held[at];
    const isHeld = fact && (fact.line <= piece.line || fact.leadIn !== undefined);
    const isRepeat = piece.list !== undefined && fact?.pieces.at(-1)?.list === piece.list;
    if (isHeld && !isRepeat && /[\p{L}\p{N}]/u.test(piece.text)) fact.pieces.push(piece);
  }
  return held;
}
