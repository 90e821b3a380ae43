import type { ReactNode } from 'react';
import type { Revision } from '#shared/history';
import { useAction, useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { AppLink, conflictPath, proposalPath, sessionPath } from '../../domain/links';
import { ErrorNotice } from '../../domain/page';
import { NotQueued, useOpenProposal } from '../../domain/proposed-notice';
import { Button } from '../../ui/button';
import { Card, CardBody } from '../../ui/card';
import { CodeLines } from '../../ui/code-lines';
import { UnifiedDiff } from '../../ui/diff';
import { Field, Select, type Choice } from '../../ui/fields';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code, Prose } from '../../ui/prose';
import { Tabs } from '../../ui/tabs';

const MOST_TO_COMPARE = 200;
/** A moved section has a line for each rule, which would push the diff off the screen. */
const MOST_SUMMARIES = 6;

/** A commit has no number, and is named by its hash. */
export function revisionName({ id, version }: Revision): string {
  return version === 0 && /^[0-9a-f]{12}$/.test(id) ? `Commit ${id.slice(0, 7)}` : `Revision ${version}`;
}

export function revisionTitle(revision: Revision): string {
  const { reason, changes } = revision;
  // An undo by 0.1.0 names the other revision only by its id.
  return reason?.replace(/^Undo rev_\w+$/, 'Undo an earlier revision') ?? changes[0]?.summary ?? revisionName(revision);
}

interface PanelProps {
  revision: Revision;
  onCompare: (from: string) => void;
}

function Comparison({ revision: { id, ctx_path: path }, onCompare }: PanelProps): ReactNode {
  const [read] = useAddress();
  const other = read('from');
  const past = useApi(['timeline', path], (api) => api.timeline.$get({ query: { path, limit: MOST_TO_COMPARE } })).data;
  const others = [...(past?.history ?? []), ...(past?.commits ?? [])].sort(
    (a, b) => Date.parse(b.timestamp) - Date.parse(a.timestamp),
  );
  const isLater =
    other === 'current' ||
    others
      .slice(
        0,
        others.findIndex((each) => each.id === id),
      )
      .some((each) => each.id === other);
  const range = isLater ? { from: id, to: other } : { from: other || undefined, to: id };
  const { data, error } = useApi(['comparison', path, range], (api) =>
    api.timeline.diff.$get({ query: { path, ...range } }),
  );
  const choices: Choice[] = [
    ['', 'The file just before it'],
    ['current', 'The file now'],
    ...others
      .filter((each) => each.id !== id)
      .map((each): Choice => [each.id, `${revisionName(each)} · ${each.author}`]),
  ];
  return (
    <>
      <CardBody className="flex flex-col items-start gap-3">
        <Field label="Compare with">
          {(control) => (
            <Select
              id={control}
              value={other}
              choices={choices}
              onChange={(event) => onCompare(event.target.value)}
              className="max-w-full"
            />
          )}
        </Field>
        <ErrorNotice error={error} />
      </CardBody>
      {data && <UnifiedDiff diff={data.diff} />}
    </>
  );
}

function WholeFile({ revision: { id, ctx_path: path } }: { revision: Revision }): ReactNode {
  const { data, error } = useApi(['revision', path, id], (api) =>
    api.timeline.content.$get({ query: { path, revision: id } }),
  );
  if (error)
    return (
      <CardBody>
        <ErrorNotice error={error} />
      </CardBody>
    );
  return data && <CodeLines lines={data.content.trimEnd().split('\n')} firstLine={1} />;
}

export function RevisionPanel({ revision, onCompare }: PanelProps): ReactNode {
  const { id, ctx_path: path, changes, session_id, proposal_id, conflict_id } = revision;
  const [read, change] = useAddress();
  const revert = useAction(
    (api, before: boolean) => api.timeline.revert.$post({ json: { path, revision: id, before } }),
    useOpenProposal(),
  );
  const range = { from: id, to: 'current' };
  const since = useApi(['comparison', path, range], (api) => api.timeline.diff.$get({ query: { path, ...range } }));
  // The file cannot go back to what it is.
  const ways = since.data?.diff === '' ? [true] : [true, false];
  const links = [
    ['Session', session_id && sessionPath(session_id)],
    ['Proposal', proposal_id && proposalPath(proposal_id)],
    ['Conflict', conflict_id && conflictPath(conflict_id)],
  ];
  const actions = (
    <>
      {links.map(
        ([label, to]) =>
          to && (
            <AppLink key={label} to={to} className={`${TEXT_LINK} mr-1.5`}>
              {label}
            </AppLink>
          ),
      )}
      {!since.isPending &&
        ways.map((before) => (
          <Button
            key={String(before)}
            disabled={revert.isPending}
            title="Makes a proposal, which you then review"
            onClick={() => revert.mutate(before)}
          >
            {before ? 'Revert to before this…' : 'Revert to this…'}
          </Button>
        ))}
    </>
  );
  return (
    <Card title={revisionName(revision)} note={<Code>{path}</Code>} actions={actions}>
      <div className="flex flex-col gap-1.5 px-4 pb-2">
        {changes.slice(0, MOST_SUMMARIES).map(({ summary }, index) => (
          <p key={index} className="wrap-anywhere">
            <Prose text={summary} />
          </p>
        ))}
        {changes.length > MOST_SUMMARIES && <p className="text-muted">The rest are in the changes below.</p>}
        <ErrorNotice error={revert.error} />
        <NotQueued result={revert.data} />
      </div>
      <Tabs
        label="View"
        selected={read('view')}
        onSelect={(view) => change({ view }, true)}
        tabs={[
          { id: 'changes', label: 'Changes', content: <Comparison revision={revision} onCompare={onCompare} /> },
          { id: 'file', label: 'Whole file', content: <WholeFile revision={revision} /> },
        ]}
      />
    </Card>
  );
}
