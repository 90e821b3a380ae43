import { useState, type ReactNode } from 'react';
import { useLocation } from 'react-router';
import type { DriftFinding, DriftReason, DriftReport } from '#shared/drift';
import { useAction, useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { Bootstrap } from '../../domain/bootstrap';
import { useDraft } from '../../domain/draft';
import { driftName } from '../../domain/drift';
import { FactContent } from '../../domain/fact-text';
import { ErrorNotice, Loaded, Page, PageHeader } from '../../domain/page';
import { Pages, usePage, type Slice } from '../../domain/paging';
import { DRIFT_NAMES } from '../../domain/wording';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card, Rows } from '../../ui/card';
import { DetailPane } from '../../ui/detail-pane';
import { Checkbox, Select, type Choice } from '../../ui/fields';
import { count, plural } from '../../ui/format';
import { Empty, Notice } from '../../ui/states';
import { Stats } from '../../ui/stats';
import { ActionButtons, Outcome, type Resolution } from './actions';
import { FindingPanel } from './finding-panel';

const TITLE = 'What is no longer true?';

function isReason(name: string): name is DriftReason {
  return Object.hasOwn(DRIFT_NAMES, name);
}

/** New wordings that are not saved yet, by finding. */
type Drafts = Record<string, string | undefined>;

interface FindingRowProps {
  finding: DriftFinding;
  isOpen: boolean;
  isChecked: boolean;
  onOpen: () => void;
  onMark: () => void;
  onCheck: () => void;
}

function FindingRow({ finding, isOpen, isChecked, onOpen, onMark, onCheck }: FindingRowProps): ReactNode {
  const { fact, ctx_path, line, broken, details } = finding;
  return (
    <li className="hover:bg-hover has-aria-[current=true]:bg-accent-soft has-aria-[current=true]:border-l-accent flex gap-1 border-l-2 border-l-transparent pl-2">
      <label className="cursor-pointer px-1.5 pt-3">
        <input
          type="checkbox"
          aria-label={`Select ${ctx_path}:${line}`}
          checked={isChecked}
          onChange={onCheck}
          className="accent-action size-3.5"
        />
      </label>
      <button
        data-row
        type="button"
        aria-current={isOpen}
        onClick={onOpen}
        onFocus={(event) => event.target.matches(':focus-visible') && onMark()}
        className="min-w-0 flex-1 py-2.5 pr-4 pl-1 text-left"
      >
        <span className="line-clamp-2">{fact ? <FactContent fact={fact} /> : details}</span>
        <span className="text-muted font-mono text-xs/6 wrap-anywhere">
          <Badge tone={broken ? 'bad' : 'warn'}>{driftName(finding)}</Badge> {ctx_path}:{line}
        </span>
      </button>
    </li>
  );
}

/**
 * A finding that arrives never displaces the one being read, and one that is resolved gives way to the next. One with a
 * draft stays, or the next letters typed would be shortcuts for another. `hold` opens one at once, since a key may be
 * pressed before the address has changed.
 */
function useOpenFinding(
  findings: DriftFinding[],
  asked: string,
  drafts: Drafts,
): [DriftFinding | undefined, (id: string) => void] {
  // Going back at once after a click may restore an address whose change was never shown, so each visit counts.
  const visit = useLocation();
  const [held, setHeld] = useState({ id: asked, position: 0, visit });
  const [last, setLast] = useState<DriftFinding>();
  const kept = last && drafts[last.id] !== undefined ? [last] : [];
  const withId = (wanted: string): DriftFinding | undefined => [...findings, ...kept].find(({ id }) => id === wanted);
  const open =
    (visit === held.visit ? undefined : withId(asked)) ??
    withId(held.id) ??
    findings[Math.min(held.position, findings.length - 1)];
  if (open !== last) setLast(open);
  const position = open && findings.includes(open) ? findings.indexOf(open) : held.position;
  if (open && (open.id !== held.id || visit !== held.visit || position !== held.position))
    setHeld({ id: open.id, position, visit });
  return [open, (id) => setHeld({ ...held, id })];
}

function Findings({ report, page, total }: { report: DriftReport; page: Slice; total: number }): ReactNode {
  const [read, change] = useAddress();
  const [checkedIds, setChecked] = useState<string[]>([]);
  const findings = report.results.flatMap(({ stale_entries }) => stale_entries);
  const checked = findings.filter(({ id }) => checkedIds.includes(id));
  const [drafts, saveDrafts] = useDraft<Drafts>('drift-wordings', {});
  const [open, hold] = useOpenFinding(findings, read('finding'), drafts);
  const pick = (id: string, replace = false): void => {
    hold(id);
    change({ finding: id }, replace);
  };
  const resolve = useAction(
    (api, json: Resolution) => api.drift.resolve.$post({ json }),
    ({ resolved }) => {
      setChecked([]);
      saveDrafts(Object.fromEntries(Object.entries(drafts).filter(([id]) => !resolved.includes(id))));
    },
  );
  const acting = { isBusy: resolve.isPending, onAct: resolve.mutate };
  const toggle = (id: string): void =>
    setChecked(checkedIds.includes(id) ? checkedIds.filter((other) => other !== id) : [...checkedIds, id]);

  return (
    <>
      <ErrorNotice error={resolve.error} />
      {resolve.data && <Outcome key={resolve.submittedAt} asked={resolve.variables} result={resolve.data} />}
      {open ? (
        <div className="grid items-start gap-3.5 lg:grid-cols-[24rem_minmax(0,1fr)]">
          <Card className="max-lg:order-last">
            <div className="text-muted px-4 py-2.5">
              <Checkbox
                label={checked.length > 0 ? `${count(checked.length)} selected` : 'Select all'}
                checked={checked.length > 0 && checked.length === findings.length}
                onChange={(event) => setChecked(event.target.checked ? findings.map(({ id }) => id) : [])}
              />
            </div>
            <Rows label="Findings">
              {findings.map((finding) => (
                <FindingRow
                  key={finding.id}
                  finding={finding}
                  isOpen={finding === open}
                  isChecked={checked.includes(finding)}
                  onOpen={() => pick(finding.id)}
                  onMark={() => pick(finding.id, true)}
                  onCheck={() => toggle(finding.id)}
                />
              ))}
            </Rows>
            <Pages page={page} total={total} clears={['finding']} />
          </Card>
          <DetailPane picked={read('finding')}>
            {checked.length > 0 && (
              <Card title={`${plural(checked.length, 'finding')} selected`} className="border-accent">
                <ActionButtons
                  findings={checked}
                  canMute={checked.every(({ fact }) => fact?.section !== 'rules')}
                  {...acting}
                />
              </Card>
            )}
            <FindingPanel
              key={open.id}
              finding={open}
              acting={
                checked.length === 0
                  ? {
                      ...acting,
                      draft: drafts[open.id],
                      onDraft: (text) => saveDrafts({ ...drafts, [open.id]: text }),
                      isGone: !findings.includes(open),
                    }
                  : null
              }
            />
          </DetailPane>
        </div>
      ) : (
        <Card>
          <Empty
            title={
              report.total === 0 && !read('reason') && !read('dismissed')
                ? 'Memory agrees with the code'
                : 'No finding matches'
            }
          >
            A fact appears here when a file, symbol or script that it names is renamed, deleted or changed.
          </Empty>
          <Pages page={page} total={total} />
        </Card>
      )}
    </>
  );
}

export function DriftPage(): ReactNode {
  const [read, change] = useAddress();
  const asked = read('reason');
  const filter = {
    reason: isReason(asked) ? asked : undefined,
    ctx_path: read('path') || undefined,
    dismissed: read('dismissed') !== '' || undefined,
  };
  const page = usePage();
  const query = useApi(
    ['drift', filter, page],
    (api) => api.drift.$get({ query: { ...filter, ...page, recent: true } }),
    {
      keepPrevious: true,
    },
  );
  return (
    <Page name="Drift">
      <Loaded query={query}>
        {(report) => {
          const { checked, counts, notes, total, broken, dismissed } = report;
          if (checked.facts + total + dismissed === 0 && !filter.ctx_path && !filter.reason)
            return (
              <>
                <PageHeader title={TITLE} subtitle="There are no facts to check against the code." />
                <Bootstrap />
              </>
            );
          const reasons = Object.keys(counts)
            .filter(isReason)
            .filter((reason) => counts[reason] > 0 || reason === filter.reason);
          const choices = reasons.map((reason): Choice => [
            reason,
            `${DRIFT_NAMES[reason]} (${count(counts[reason])})`,
          ]);
          return (
            <>
              <PageHeader
                title={TITLE}
                subtitle={`${plural(checked.facts, 'fact')} in ${plural(checked.sources, 'source')} checked against the code${filter.ctx_path ? `, under ${filter.ctx_path}` : ''}`}
              >
                {filter.ctx_path && <Button onClick={() => change({ path: '', offset: 0 })}>Check every source</Button>}
                {(dismissed > 0 || filter.dismissed) && (
                  <Checkbox
                    label={`Only dismissed (${count(dismissed)})`}
                    checked={filter.dismissed === true}
                    onChange={(event) => change({ dismissed: event.target.checked ? 1 : 0, offset: 0, finding: '' })}
                  />
                )}
                {choices.length > 0 && (
                  <Select
                    aria-label="Reason"
                    value={filter.reason ?? ''}
                    choices={[['', 'All reasons'], ...choices]}
                    onChange={(event) => change({ reason: event.target.value, offset: 0, finding: '' })}
                  />
                )}
                {total > 0 && (
                  <Stats
                    stats={[
                      { value: count(broken), label: 'out of date' },
                      { value: count(total - broken), label: 'in doubt' },
                    ]}
                  />
                )}
              </PageHeader>
              {notes.length > 0 && <Notice tone="warn">{notes.join(' ')}</Notice>}
              <Findings
                key={`${asked} ${page.offset} ${filter.dismissed}`}
                report={report}
                page={page}
                total={filter.reason ? counts[filter.reason] : total}
              />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
