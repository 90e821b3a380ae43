import type { ReactNode } from 'react';
import type { RuleFileOutline } from '#shared/rule-file';
import { useAddress } from '../../domain/address';
import { ChangeDialog } from '../../domain/change/change-dialog';
import { SuggestionButton, useSuggestions } from '../../domain/change/open-suggestion';
import { Button } from '../../ui/button';
import { plural } from '../../ui/format';

/** Names the file's copies for other hosts, as part of a sentence. One that differs opens its differences. */
export function Copies({ file: { copies } }: { file: RuleFileOutline }): ReactNode {
  const [, change] = useAddress();
  return copies.map(({ path, differing_lines }) => (
    <span key={path}>
      {' · '}
      {differing_lines === 0 ? (
        `${path} is a copy`
      ) : (
        <button type="button" className="hover:text-accent text-left underline" onClick={() => change({ copy: path })}>
          {path} is a copy that differs in {plural(differing_lines, 'line')}
        </button>
      )}
    </span>
  ));
}

export function OpenCopy({ file: { source, copies } }: { file: RuleFileOutline }): ReactNode {
  const [read, change] = useAddress();
  const suggestions = useSuggestions().data?.suggestions ?? [];
  const copy = copies.find(({ path }) => path === read('copy'));
  if (!copy) return null;
  const close = (): void => change({ copy: '' });
  const remedy = suggestions.find(
    ({ kind, place }) => kind === 'sync_copy' && (place?.source === copy.path || place?.source === source),
  );
  return (
    <ChangeDialog
      title={`How \`${copy.path}\` differs from \`${source}\``}
      onClose={close}
      diff={copy.diff}
      buttons={
        <>
          {remedy && <SuggestionButton suggestion={remedy}>Bring {remedy.place?.source} in line…</SuggestionButton>}
          <Button onClick={close}>Close</Button>
        </>
      }
    >
      <p className="text-muted">
        Lines with − are only in {source}, and those with + only in {copy.path}.
      </p>
    </ChangeDialog>
  );
}
