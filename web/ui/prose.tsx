import type { ReactNode } from 'react';
import { partsOf } from '#shared/fenced';

const INLINE = /`([^`\n]+)`|\*\*([^*\n]+)\*\*|!?\[([^[\]\n]+)\]\([^()\s]*\)/g;

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className="font-mono text-[0.92em] wrap-anywhere">{children}</code>;
}

function inline(text: string): ReactNode[] {
  const nodes: ReactNode[] = [];
  let position = 0;
  for (const { 0: whole, 1: code, 2: strong, 3: linkText, index } of text.matchAll(INLINE)) {
    nodes.push(text.slice(position, index));
    if (code) nodes.push(<Code key={index}>{code}</Code>);
    else if (strong)
      nodes.push(
        <strong key={index} className="font-semibold">
          {inline(strong)}
        </strong>,
      );
    else nodes.push(<span key={index}>{inline(linkText ?? '')}</span>);
    position = index + whole.length;
  }
  return [...nodes, text.slice(position)];
}

const HEADING = /^ {0,3}#{1,6}[ \t]+(\S.*)$/m;

/** They are only bold, so that other people's text stays out of the page's outline. */
function withHeadings(text: string): ReactNode[] {
  return text.split(HEADING).map((part, index) =>
    index % 2 === 1 ? (
      <strong key={index} className="font-semibold">
        {inline(part.replace(/ #+\s*$/, ''))}
      </strong>
    ) : (
      <span key={index}>{inline(part)}</span>
    ),
  );
}

/** Markdown's code and bold, and a document's headings: other people's text never becomes a link, an image or HTML. */
export function Prose({ text, isDocument }: { text: string; isDocument?: boolean }): ReactNode {
  const parts = partsOf(text).map(({ text: part, language }, index) =>
    language !== undefined ? (
      <code key={index} className="bg-page my-1 block rounded-md border px-2.5 py-1.5 font-mono text-xs/5">
        {part}
      </code>
    ) : (
      <span key={index}>{(isDocument ? withHeadings : inline)(part.trim())}</span>
    ),
  );
  return <span className="wrap-anywhere whitespace-pre-wrap">{parts}</span>;
}
