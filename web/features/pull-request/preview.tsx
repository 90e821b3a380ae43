import type { RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { Fragment, type ReactNode } from 'react';

// It knows only what the server writes into a description. HTML is never passed on: a fold is built anew.

const FOLD = /^<details>\n<summary>(.*)<\/summary>$/;

function all(nodes: RootContent[]): ReactNode[] {
  return nodes.map((node, index) => <Fragment key={index}>{one(node)}</Fragment>);
}

function one(node: RootContent): ReactNode {
  switch (node.type) {
    case 'heading':
      return node.depth === 2 ? (
        <h3 className="border-b pb-1.5 text-base font-semibold">{all(node.children)}</h3>
      ) : (
        <h4 className="mt-2 font-semibold">{all(node.children)}</h4>
      );
    case 'paragraph':
      return <p>{all(node.children)}</p>;
    case 'list':
      return (
        <ul className="flex list-disc flex-col gap-1 pl-5 [&_ul]:mt-1 [&_ul]:list-[circle]">{all(node.children)}</ul>
      );
    case 'listItem':
      return <li>{all(node.children)}</li>;
    case 'strong':
      return <strong className="font-semibold">{all(node.children)}</strong>;
    case 'inlineCode':
      return <code className="bg-line/50 rounded px-0.5 font-mono text-[0.92em]">{node.value}</code>;
    case 'code':
      return (
        <pre className="bg-page rounded-lg border px-3 py-2 font-mono text-xs/5 whitespace-pre-wrap">{node.value}</pre>
      );
    default:
      return 'value' in node ? node.value : null;
  }
}

/** The description roughly as GitHub shows it. */
export function Preview({ markdown }: { markdown: string }): ReactNode {
  const blocks: { summary?: string; nodes: RootContent[] }[] = [{ nodes: [] }];
  for (const node of fromMarkdown(markdown).children) {
    if (node.type === 'html') blocks.push({ summary: FOLD.exec(node.value)?.[1], nodes: [] });
    else blocks.at(-1)?.nodes.push(node);
  }
  return (
    <div className="flex flex-col gap-2 p-4 wrap-anywhere">
      {blocks.map(({ summary, nodes }, index) =>
        summary === undefined ? (
          <Fragment key={index}>{all(nodes)}</Fragment>
        ) : (
          <details key={index}>
            <summary className="py-0.5">{summary}</summary>
            <div className="mt-2 flex flex-col gap-2">{all(nodes)}</div>
          </details>
        ),
      )}
    </div>
  );
}
