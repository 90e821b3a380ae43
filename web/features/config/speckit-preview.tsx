import { useState, type ReactNode } from 'react';
import type { SpeckitSync, SyncMode } from '#shared/speckit';
import { useAction, useApi } from '../../api/queries';
import { ErrorNotice } from '../../domain/page';
import { ProblemRows } from '../../domain/problem-rows';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { UnifiedDiff } from '../../ui/diff';
import { Checkbox, ToggleGroup } from '../../ui/fields';
import { Code, Prose } from '../../ui/prose';
import { Notice } from '../../ui/states';

const MODES: [SyncMode, string][] = [
  ['pull', 'Spec to memory'],
  ['push', 'Memory to spec'],
  ['bidirectional', 'Both ways'],
];

type Document = SpeckitSync['documents'][number];

/** The API's own notes name flags, where this dialog has controls. */
function noteOn({ action, note }: Document['changes'][number]): string | null {
  if (action === 'waiting') return 'It changed on the other side, and waits for a sync in that direction.';
  if (action === 'conflict') return 'Both sides changed. A sync leaves both as they are, and queues it for a decision.';
  return action === 'locked' ? 'It is locked. Allow locked entries to let the change through.' : note;
}

function DocumentChanges({ document: { path, changes, diffs } }: { document: Document }): ReactNode {
  return (
    <>
      {changes
        .filter(({ note }) => note !== null)
        .map((change) => (
          <p key={change.id} className="px-4 py-2.5 wrap-anywhere">
            <Code>{`${path}#${change.id}`}</Code>{' '}
            <span className="text-muted">
              <Prose text={noteOn(change) ?? ''} />
            </span>
          </p>
        ))}
      {diffs.map((file) => (
        <div key={file.path}>
          <h3 className="px-4 py-2.5 font-medium">
            <Code>{file.path}</Code>
          </h3>
          <UnifiedDiff diff={file.diff} />
        </div>
      ))}
    </>
  );
}

/** The preview follows the files, so it says when it is no longer the one that was first shown. */
function Changes({ preview: { version, documents, problems } }: { preview: SpeckitSync }): ReactNode {
  const [first] = useState(version);
  const errors = problems.filter(({ severity }) => severity === 'error');
  return (
    <>
      {version !== first && (
        <div className="px-4 pb-3">
          <Notice tone="warn">The files changed while this was open. This is what a sync would do now.</Notice>
        </div>
      )}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <section aria-label="Changes" tabIndex={0} className="max-h-[50vh] divide-y overflow-y-auto border-t">
        {errors.length > 0 && <ProblemRows problems={errors} />}
        {documents.map((document) => (
          <DocumentChanges key={document.path} document={document} />
        ))}
        {documents.every(({ changes }) => changes.length === 0) && (
          <p className="text-muted px-4 py-3">There is nothing to carry over.</p>
        )}
      </section>
    </>
  );
}

function hasWork({ changes, diffs }: Document): boolean {
  return diffs.length > 0 || changes.some(({ action, conflict_id }) => action === 'conflict' && !conflict_id);
}

export function SpeckitPreview({ usualMode, onClose }: { usualMode: SyncMode; onClose: () => void }): ReactNode {
  const [mode, setMode] = useState(usualMode);
  const [unlock, setUnlock] = useState(false);
  const preview = useApi(['speckit-preview', mode, unlock], (api) =>
    api.speckit.sync.$post({ json: { mode, unlock, dry_run: true } }),
  );
  const version = preview.data?.version;
  const sync = useAction((api) => api.speckit.sync.$post({ json: { mode, unlock, version } }), onClose);
  const canSync = preview.data?.documents.some(hasWork) && !preview.isError && !sync.isPending;
  return (
    <Dialog label="Sync with spec-kit" onClose={onClose}>
      <div className="flex flex-col gap-2.5 px-4 py-3.5">
        <h2 className="font-semibold">Sync with spec-kit</h2>
        <ToggleGroup
          label="Direction"
          choices={MODES}
          value={mode}
          onChange={(chosen) => setMode(MODES.find(([value]) => value === chosen)?.[0] ?? mode)}
        />
        <Checkbox
          label="Allow locked entries, such as principles, to change"
          checked={unlock}
          onChange={(event) => setUnlock(event.target.checked)}
        />
        <ErrorNotice error={sync.error ?? preview.error} />
      </div>
      {preview.data && preview.isFetchedAfterMount && <Changes key={`${mode} ${unlock}`} preview={preview.data} />}
      <div className="flex items-center justify-end gap-2 border-t px-4 py-3">
        <span className="text-muted mr-auto">{preview.isPending ? 'Comparing…' : 'Nothing has been written yet'}</span>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={!canSync || !preview.isFetchedAfterMount} onClick={() => sync.mutate()}>
          Sync
        </Button>
      </div>
    </Dialog>
  );
}
