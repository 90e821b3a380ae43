import type { ReactNode } from 'react';
import type { RuleFilesReport } from '#shared/optimize';
import { useApi } from '../../../api/queries';
import { useAddress } from '../../../domain/address';
import { AppLink } from '../../../domain/links';
import { PackWarnings } from '../../../domain/pack-parts';
import { Loaded } from '../../../domain/page';
import { Card, CardBody, Rows } from '../../../ui/card';
import { Snippet } from '../../../ui/copy';
import { count } from '../../../ui/format';
import { TEXT_LINK } from '../../../ui/link-styles';
import { Empty } from '../../../ui/states';
import { Stats } from '../../../ui/stats';
import { FileList } from './file-list';
import { NearCopyRow } from './near-copy-row';

function NearCopies({ near_copies }: Pick<RuleFilesReport, 'near_copies'>): ReactNode {
  const [read, change] = useAddress();
  const opened = near_copies.find(({ path }) => path === read('copy')) ?? near_copies[0];
  return (
    <Card title="Near-copies" note="alike but not the same, so both are kept">
      {opened ? (
        <Rows label="Near-copies">
          {near_copies.map((copy) => (
            <NearCopyRow
              key={copy.path}
              copy={copy}
              isOpen={copy === opened}
              onOpen={() => change({ copy: copy.path }, true)}
            />
          ))}
        </Rows>
      ) : (
        <Empty title="No two files are nearly the same">
          <p>
            Files that share only some of their rules are compared on{' '}
            <AppLink to="/rules" className={TEXT_LINK}>
              Rules
            </AppLink>
            .
          </p>
        </Empty>
      )}
    </Card>
  );
}

function Report({ report }: { report: RuleFilesReport }): ReactNode {
  const { sources, documents, near_copies, input_bytes, saved_bytes } = report;
  const stats = [
    { value: count(sources.length), label: 'rule files' },
    { value: count(sources.length - documents.length), label: 'only repeat another' },
    { value: count(near_copies.length), label: 'nearly repeat another' },
    {
      value: count(saved_bytes),
      label: `of ${count(input_bytes)} bytes saved`,
      hint: 'All of the files, against one pack with separators. No agent loads them all at once.',
    },
  ];
  return (
    <>
      <Card>
        <CardBody>
          <Stats stats={saved_bytes > 0 ? stats : stats.slice(0, -1)} />
        </CardBody>
      </Card>
      <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <NearCopies near_copies={near_copies} />
        <div className="flex min-w-0 flex-col gap-3.5">
          <FileList report={report} />
          <Card title="Keep one copy">
            <CardBody className="text-muted flex flex-col gap-2">
              Move the rules into AGENTS.md, delete the copies, and write each vendor’s file from it:
              <Snippet text="ctxkit compile" />
              Or pack the distinct files for review. No source is changed:
              <Snippet text="ctxkit optimize --all --output-dir ../rules-review" />
            </CardBody>
          </Card>
        </div>
      </div>
    </>
  );
}

export function DuplicatesTab(): ReactNode {
  const query = useApi(['optimize'], (api) => api.optimize.$get());
  return (
    <Loaded query={query}>
      {(report) => (
        <>
          <PackWarnings warnings={report.warnings} />
          {report.sources.length > 0 ? (
            <Report report={report} />
          ) : (
            <Card>
              <Empty title="There are no rule files to compare">
                AGENTS.md, CLAUDE.md and the rule files of other tools show here once the repository has them.
              </Empty>
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
