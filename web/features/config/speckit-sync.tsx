import { useState, type ReactNode } from 'react';
import type { DocumentStatus, PassageState, SpeckitStatus } from '#shared/speckit';
import { useApi } from '../../api/queries';
import { AppLink, conflictPath } from '../../domain/links';
import { ErrorNotice } from '../../domain/page';
import { ProblemRows } from '../../domain/problem-rows';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card, CardBody, Rows } from '../../ui/card';
import { plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code, Prose } from '../../ui/prose';
import { SpeckitPreview } from './speckit-preview';

const IDS_LISTED = 4;

const STATES: [PassageState, string][] = [
  ['conflict', 'Changed on both sides'],
  ['not_imported', 'Not imported'],
  ['spec_changed', 'Changed in the spec'],
  ['spec_removed', 'Removed from the spec'],
  ['ctx_changed', 'Changed in the .ctx'],
  ['dropped', 'Removed from the .ctx'],
  ['outdated', 'Scope, name or origin is out of date'],
];

/** A question's id is a hash, which tells a reader nothing. */
function nameOf({ id, kind, line, state }: DocumentStatus['differences'][number]): string {
  if (kind !== 'clarification') return id;
  return state === 'spec_removed' ? 'a question' : `the question on line ${line}`;
}

function Passages({ differences }: Pick<DocumentStatus, 'differences'>): ReactNode {
  if (differences.length > IDS_LISTED && differences.every(({ conflict_id }) => !conflict_id))
    return plural(differences.length, 'passage');
  return differences.map((difference, index) => (
    <span key={difference.id}>
      {index > 0 && ', '}
      {difference.conflict_id ? (
        <AppLink to={conflictPath(difference.conflict_id)} className={TEXT_LINK}>
          {nameOf(difference)}
        </AppLink>
      ) : (
        nameOf(difference)
      )}
    </span>
  ));
}

function DocumentRow({ document: { path, differences } }: { document: DocumentStatus }): ReactNode {
  const hasConflict = differences.some(({ state }) => state === 'conflict');
  return (
    <li className="px-4 py-2.5">
      <p className="flex items-start justify-between gap-3">
        <Code>{path}</Code>
        {hasConflict ? <Badge tone="bad">Conflict</Badge> : <Badge tone="warn">Differs</Badge>}
      </p>
      {STATES.map(([wanted, label]) => {
        const members = differences.filter(({ state }) => state === wanted);
        return (
          members.length > 0 && (
            <p key={wanted} className="text-muted wrap-anywhere">
              {label}: <Passages differences={members} />
            </p>
          )
        );
      })}
    </li>
  );
}

function summaryOf({ enabled, found, documents }: SpeckitStatus): string {
  if (!found) return 'There is no constitution and no `specs/*/spec.md` here.';
  if (!enabled) return 'This repository has specs. Set `speckit.enabled` to compare them with memory here.';
  const agreeing = documents.filter(({ differences }) => differences.length === 0).length;
  return `In step with memory: ${agreeing} of ${plural(documents.length, 'document')}.`;
}

/** How each spec stands to its `.ctx`. A repository that does not use spec-kit has no card. */
export function SpeckitSync(): ReactNode {
  const [isPreviewing, setPreviewing] = useState(false);
  const { data, error } = useApi(['speckit'], (api) => api.speckit.status.$get());
  if (!error && !data?.found && !data?.enabled) return null;
  const differing = data?.documents.filter(({ differences }) => differences.length > 0) ?? [];
  const isInSync =
    data?.enabled &&
    data.found &&
    differing.length === 0 &&
    data.problems.every(({ severity }) => severity !== 'error');
  const preview = data?.found && <Button onClick={() => setPreviewing(true)}>Preview sync</Button>;
  return (
    <Card title="Spec-kit" actions={isInSync ? <Badge tone="good">In sync</Badge> : preview}>
      <CardBody>
        <ErrorNotice error={error} />
        <p className="text-muted">{data && <Prose text={summaryOf(data)} />}</p>
      </CardBody>
      {differing.length > 0 && (
        <Rows label="Documents that differ">
          {differing.map((document) => (
            <DocumentRow key={document.path} document={document} />
          ))}
        </Rows>
      )}
      {data?.found && data.problems.length > 0 && <ProblemRows problems={data.problems} />}
      {data && isPreviewing && <SpeckitPreview usualMode={data.mode} onClose={() => setPreviewing(false)} />}
    </Card>
  );
}
