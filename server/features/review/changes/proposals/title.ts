import type { Change } from '#memory/ledger/proposals';
import { kindOf } from '#memory/writer/change';
import { cutOutsideCode, describeEntry } from '#memory/writer/fields';
import { WHOLE_FILE } from '#memory/writer/rules/entries';
import { unique } from '#platform/collections';
import { oneLine } from '#platform/text';

const VERBS = { add: 'Add', update: 'Update', remove: 'Remove' };
const LONGEST = 100;

/** For a proposal whose author gave it no title and no reason. */
export function defaultTitle([first, ...others]: Change[]): string {
  if (!first) return '';
  const { section, key, before, after, rule } = first;
  if (section === 'rules' && key === WHOLE_FILE) return 'Rewrite the file';
  const isRemembered = !before && (section === 'gotchas' || (section === 'rules' && after?.title === undefined));
  const there = unique(rule?.to?.map(({ path, heading }) => heading ?? path) ?? []).join(' and ');
  const subject = isRemembered
    ? (after?.text ?? after?.content ?? '')
    : `${there ? 'Move' : VERBS[kindOf(first)]} ${describeEntry(section, after ?? before)}${there && ` to ${there}`}`;
  const line = oneLine(subject);
  const title = line.length > LONGEST ? `${cutOutsideCode(line, LONGEST - 1)}…` : line;
  return `${title}${others.length > 0 ? ` and ${others.length} more` : ''}`;
}
