import type { ReactNode } from 'react';
import type { ConflictSummary } from '#shared/conflicts';
import { SECTION_NAMES } from '../../domain/wording';
import { Code } from '../../ui/prose';

const NOUNS = new Map(Object.entries(SECTION_NAMES));

export function Place({ conflict: { ctx_path, section, key, field } }: { conflict: ConflictSummary }): ReactNode {
  return (
    <>
      <Code>{ctx_path}</Code>
      {section && (
        <>
          {' '}
          · {NOUNS.get(section) ?? section} {key !== section && <Code>{key}</Code>}
        </>
      )}
      {field && (
        <>
          {' '}
          · field <Code>{field}</Code>
        </>
      )}
    </>
  );
}
