import type { ReactNode } from 'react';
import type { ConflictSummary } from '#shared/conflicts';
import { SECTION_NAMES } from '../../domain/wording';
import { Code } from '../../ui/prose';

const MOST_CHARACTERS = 60;
const NOUNS = new Map(Object.entries(SECTION_NAMES));

/** The keys of these are hashes of their words, which tell a reader nothing. */
const NAMELESS = new Set(['rules', 'gotchas', 'summary']);

export function Place({ conflict }: { conflict: ConflictSummary }): ReactNode {
  const { ctx_path, section, key, field, base, sides } = conflict;
  const isNameless = NAMELESS.has(section ?? '');
  const entry = base ?? sides.at(-1)?.value;
  const words = isNameless && (entry?.title ?? entry?.content ?? entry?.text);
  return (
    <>
      <Code>{ctx_path}</Code>
      {section && (
        <>
          {' '}
          · {section === 'rules' && entry?.title ? 'section' : (NOUNS.get(section) ?? section)}{' '}
          {!isNameless && key !== section && <Code>{key}</Code>}
          {words && `“${words.length > MOST_CHARACTERS ? `${words.slice(0, MOST_CHARACTERS)}…` : words}”`}
        </>
      )}
      {field && !isNameless && conflict.kind !== 'opposite' && (
        <>
          {' '}
          · field <Code>{field}</Code>
        </>
      )}
    </>
  );
}
