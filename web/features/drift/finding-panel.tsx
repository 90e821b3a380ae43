import type { ReactNode } from 'react';
import type { DriftFinding } from '#shared/drift';
import { listed } from '#shared/listed';
import { useApi } from '../../api/queries';
import { driftName } from '../../domain/drift';
import { FactText } from '../../domain/fact-text';
import { AppLink, sessionPath } from '../../domain/links';
import { Loaded } from '../../domain/page';
import { Badge } from '../../ui/badge';
import { Card, CardBody } from '../../ui/card';
import { UnifiedDiff } from '../../ui/diff';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code, Prose } from '../../ui/prose';
import { Time } from '../../ui/time';
import { useLoadingHosts } from './loading-hosts';
import { Mend, type Mending } from './mend';

function CodeChange({ finding: { id, path, new_path } }: { finding: DriftFinding }): ReactNode {
  const query = useApi(['drift-change', id], (api) => api.drift[':id'].change.$get({ param: { id } }));
  return (
    <Loaded query={query}>
      {({ diff, truncated, commits, note }) => (
        <Card title="What happened to the code" note={<Code>{[path, new_path].filter(Boolean).join(' → ')}</Code>}>
          <CardBody className="flex flex-col gap-1">
            {commits.map((commit) => (
              <p key={commit.id} className="wrap-anywhere">
                <span className="text-muted">
                  <Code>{commit.id.slice(0, 7)}</Code>
                </span>{' '}
                {commit.session ? (
                  <AppLink to={sessionPath(commit.session)} title="The session that made it" className={TEXT_LINK}>
                    {commit.subject}
                  </AppLink>
                ) : (
                  commit.subject
                )}{' '}
                <span className="text-muted">
                  · {commit.author} · <Time at={commit.at} />
                </span>
              </p>
            ))}
            {note && <p className="text-muted">{note}</p>}
          </CardBody>
          {diff && <UnifiedDiff diff={diff} />}
          {truncated && <p className="text-muted border-t px-4 py-2.5">The rest of the change is too long to show.</p>}
        </Card>
      )}
    </Loaded>
  );
}

/** A fact beside the change that puts it in doubt. */
export function FindingPanel({ finding, acting }: { finding: DriftFinding; acting: Mending | null }): ReactNode {
  const { details, advice, fact, withheld, has_change, ctx_path, line } = finding;
  const hosts = useLoadingHosts(finding);
  const standing = hosts?.length ? `Still loaded by ${listed(hosts)}` : hosts && withheld && 'Withheld from packs';
  return (
    <>
      <Card
        title={driftName(finding)}
        note={<Prose text={details} />}
        actions={standing && <Badge tone="warn">{standing}</Badge>}
      >
        <CardBody className="flex flex-col gap-2">
          {fact ? <FactText fact={fact} /> : <Code>{`${ctx_path}:${line}`}</Code>}
          {advice && (
            <p className="text-muted">
              <Prose text={advice} />
            </p>
          )}
        </CardBody>
        {acting && <Mend finding={finding} canMute={hosts?.length === 0} {...acting} />}
      </Card>
      {has_change && <CodeChange finding={finding} />}
    </>
  );
}
