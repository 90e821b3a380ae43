import { Fragment, useEffect, useMemo, useRef, type KeyboardEvent, type ReactNode } from 'react';
import type { FileSection } from '#shared/rule-file';
import type { Rule } from '#shared/rules';
import { DriftBadge, useFindings } from '../../domain/drift';
import { FactContent } from '../../domain/fact-text';
import { StatusBadge, STATUSES } from '../../domain/rules';
import { Badge } from '../../ui/badge';
import { Card } from '../../ui/card';
import { classes } from '../../ui/classes';
import { count, plural } from '../../ui/format';
import { focusRow } from '../../ui/keys';
import { Pager } from '../../ui/pager';
import { FileStrip } from './file-strip';
import { HeadingRow } from './heading-row';
import { outlineOf } from './outline';

const PAGE_SIZE = 400;

/** The list is one stop for Tab, so that the next one is the selected rule's panel. */
function moveWithArrows(event: KeyboardEvent): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  event.preventDefault();
  focusRow(event.key === 'ArrowDown' ? 1 : -1);
}

interface RuleFileProps {
  rules: Rule[];
  sections: FileSection[];
  /** What to show under a section's heading. */
  noteOn: (section: FileSection) => ReactNode;
  onEdit?: (section: FileSection) => void;
  isShown: (rule: Rule) => boolean;
  selected: string;
  /** If no session had the file, every status would only say that nothing has happened. */
  hasStatuses: boolean;
  onSelect: (rule: Rule) => void;
}

/** The file in its own order. A long one shows the page that holds the selected rule. */
export function RuleFile(props: RuleFileProps): ReactNode {
  const { rules, sections, noteOn, onEdit, isShown, selected, hasStatuses, onSelect } = props;
  const shown = useMemo(() => outlineOf(rules, sections), [rules, sections]).filter(({ rule }) => isShown(rule));
  const position = Math.max(
    0,
    shown.findIndex(({ rule }) => rule.key === selected),
  );
  const offset = position - (position % PAGE_SIZE);
  const page = shown.slice(offset, offset + PAGE_SIZE);
  const findings = useFindings(rules[0]?.source);
  const scroller = useRef<HTMLUListElement>(null);
  useEffect(() => {
    // Not scrollIntoView, which would move the page too.
    const [list, row] = [scroller.current, scroller.current?.querySelector<HTMLElement>('[aria-current=true]')];
    if (!list || !row) return;
    const top = row.offsetTop - list.scrollTop;
    if (top + row.offsetHeight < 24 || top > list.clientHeight - 24)
      list.scrollTop = row.offsetTop - list.clientHeight / 3;
  }, [selected]);

  return (
    <Card>
      <div className="flex max-h-[65dvh] lg:max-h-[calc(100dvh-11.125rem)]">
        <ul ref={scroller} aria-label="Rules" className="relative min-w-0 flex-1 overflow-y-auto pb-2">
          {page.map(({ rule, above }, index) => (
            <Fragment key={rule.key}>
              {above
                .filter((heading) => !page[index - 1]?.above.includes(heading))
                .map((heading) => (
                  <HeadingRow
                    key={heading.depth}
                    heading={heading}
                    isTabStop={shown[position]?.above.includes(heading) === true}
                    onEdit={onEdit}
                  >
                    {heading.section && noteOn(heading.section)}
                  </HeadingRow>
                ))}
              <li>
                <button
                  data-row
                  type="button"
                  aria-current={rule.key === selected}
                  onClick={() => onSelect(rule)}
                  tabIndex={offset + index === position ? 0 : -1}
                  onKeyDown={moveWithArrows}
                  className="hover:bg-hover aria-[current=true]:bg-accent-soft relative flex w-full flex-wrap items-start justify-end gap-x-4 py-1 pr-3 pl-12 text-left"
                >
                  {hasStatuses && rule.status !== 'cannot_tell' && (
                    <span className={classes('absolute inset-y-0 left-0 w-1', STATUSES[rule.status].colour)} />
                  )}
                  <span className="text-muted absolute left-1 w-8.5 text-right font-mono text-xs/5">{rule.line}</span>
                  <span className="min-w-0 flex-1 basis-56">
                    <FactContent fact={{ section: rule.section, content: rule.text }} />
                  </span>
                  <span className="flex items-center gap-2.5">
                    <DriftBadge findings={findings} factKey={rule.key} />
                    {hasStatuses ? <StatusBadge rule={rule} /> : rule.check && <Badge tone="accent">Has a check</Badge>}
                    <span
                      title={plural(rule.tokens, 'token')}
                      className="text-muted w-6 text-right text-xs/5 tabular-nums"
                    >
                      {count(rule.tokens)}
                      <span className="sr-only"> tokens</span>
                    </span>
                  </span>
                </button>
              </li>
            </Fragment>
          ))}
        </ul>
        {hasStatuses && <FileStrip rules={rules} selected={selected} onSelect={onSelect} />}
      </div>
      <Pager
        offset={offset}
        size={PAGE_SIZE}
        total={shown.length}
        onChange={(next) => shown[next] && onSelect(shown[next].rule)}
      />
    </Card>
  );
}
