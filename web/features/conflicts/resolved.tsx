import type { ReactNode } from 'react';
import type { ConflictDetail, Resolution } from '#shared/conflicts';
import { useAction } from '../../api/queries';
import { AppLink, conflictPath, timelinePath } from '../../domain/links';
import { ErrorNotice } from '../../domain/page';
import { isLockedError, useUnlock } from '../../domain/unlock';
import { Button } from '../../ui/button';
import { Card, CardBody } from '../../ui/card';
import { TEXT_LINK } from '../../ui/link-styles';
import { Time } from '../../ui/time';
import { sideName } from './plan';
import { Sides } from './sides';

function howItEnded(conflict: ConflictDetail, { strategy }: Resolution): string {
  const taken = conflict.sides.find((side) => side.taken === 'all');
  const names: Record<Resolution['strategy'], string> = {
    'three-way-merge': 'Merged word by word',
    accept: taken ? `Taken from ${sideName(conflict, taken.id)}` : 'One side was taken',
    reject: 'Neither side was taken',
    'keep-both': 'Both were kept',
    manual: 'Typed in',
    'last-write-wins': 'The latest change won',
  };
  return names[strategy];
}

export function Resolved({ conflict, resolution }: { conflict: ConflictDetail; resolution: Resolution }): ReactNode {
  const { id, status, kind, revision_id, reopened_as } = conflict;
  const [unlock, unlockBox] = useUnlock();
  const undo = useAction((api) =>
    api.conflicts[':id'].undo.$post({ param: { id: encodeURIComponent(id) }, json: { unlock } }),
  );
  const isUndone = status === 'undone';
  const note = (
    <>
      {isUndone && 'It had been resolved · '}
      {howItEnded(conflict, resolution)} · <Time at={resolution.resolved_at} />
    </>
  );
  const actions = (
    <>
      {reopened_as && (
        <AppLink to={conflictPath(reopened_as)} className={TEXT_LINK}>
          It is open again
        </AppLink>
      )}
      {!isUndone && revision_id !== null && (
        <>
          <AppLink to={timelinePath(conflict.ctx_path, revision_id)} className={TEXT_LINK}>
            Compare or revert
          </AppLink>
          {(unlock || isLockedError(undo.error)) && unlockBox}
          {kind !== 'git' && (
            <Button disabled={undo.isPending} onClick={() => undo.mutate()}>
              Undo
            </Button>
          )}
        </>
      )}
    </>
  );
  return (
    <>
      {conflict.fields.length > 0 && <Sides conflict={conflict} plan={null} onChoose={() => {}} />}
      <Card title={isUndone ? 'Undone' : 'Resolved'} note={note} actions={actions}>
        <CardBody className="text-[0.9375rem]/6 wrap-anywhere whitespace-pre-wrap">
          {isUndone ? <del className="text-muted">{resolution.result}</del> : resolution.result}
        </CardBody>
      </Card>
      {!(unlock && isLockedError(undo.error)) && <ErrorNotice error={undo.error} />}
    </>
  );
}
