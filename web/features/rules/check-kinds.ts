import type { Check, Condition } from '#shared/checks';
import type { Choice } from '../../ui/fields';

/** One key of a condition, as the form asks for it. */
export type CheckField = { key: keyof Condition; label: string } & (
  | { type: 'lines' | 'text' | 'number'; example: string }
  | { type: 'flag' }
  | { type: 'choices'; choices: Choice[] }
);

interface CheckKind {
  name: string;
  label: string;
  /** A condition with any of these keys is of this kind. */
  leads: (keyof Condition)[];
  fields: CheckField[];
}

function lines(key: keyof Condition, label: string, example: string): CheckField {
  return { type: 'lines', key, label, example };
}

function choices(key: keyof Condition, label: string, labels: Record<string, string>): CheckField {
  return { type: 'choices', key, label, choices: Object.entries(labels) };
}

/** The first `leading` fields say what is checked, and the others narrow it. */
function kind(label: string, leading: number, ...fields: [CheckField, ...CheckField[]]): CheckKind {
  return { name: fields[0].key, label, leads: fields.slice(0, leading).map(({ key }) => key), fields };
}

const ASKED: CheckField = { type: 'flag', key: 'unless_asked', label: 'Allowed when the user asks for it' };
const WHEN_CHANGED = lines('when_changed', 'Only when these files changed', 'Any source code');
const BEFORE = choices('before', 'Due before', {
  commit: 'A commit',
  push: 'A push',
  pull_request: 'A pull request',
  edit: 'The first edit',
  finish: 'The end of a turn',
});

export const CHECK_KINDS: CheckKind[] = [
  kind(
    'A command is forbidden',
    1,
    lines('never_run', 'Forbidden commands', 'npm install'),
    lines('instead', 'What to run instead', 'Optional'),
    lines('except', 'Forms that are allowed', 'Optional'),
    { type: 'text', key: 'from', label: 'Only from this folder', example: 'Any folder' },
    ASKED,
  ),
  kind(
    'A step is due',
    2,
    lines('run', 'Commands that are due', 'make lint'),
    choices('run_any', 'Steps that are due, by any command', {
      test: 'Tests',
      lint: 'A linter',
      format: 'A formatter',
      typecheck: 'A type check',
      build: 'A build',
    }),
    BEFORE,
    lines('before_running', 'Due before these commands', 'Optional'),
    WHEN_CHANGED,
    lines('instead', 'Commands that may stand in', 'Optional'),
  ),
  kind('Files are not to be edited', 1, lines('never_edit', 'Files', 'src/gen/**'), ASKED),
  kind('Files are left alone once they exist', 1, lines('never_change', 'Files', 'migrations/*.sql'), ASKED),
  kind('Files are not to be created', 1, lines('never_create', 'Files', '**/*.js'), ASKED),
  kind('Files are to be read first', 1, lines('read', 'Files to read', 'docs/design.md'), WHEN_CHANGED),
  kind(
    'Files change together',
    1,
    lines('also_change', 'One of these must change too', 'migrations/**'),
    WHEN_CHANGED,
    BEFORE,
  ),
  kind(
    'Code is not to be added',
    2,
    lines('never_add', 'Forbidden code', 'console.log('),
    lines('never_import', 'Forbidden imports', 'Optional'),
    lines('in', 'In these files', 'Any source code'),
    ASKED,
  ),
  kind(
    'A commit’s message',
    5,
    choices('commit_style', 'Style', {
      conventional: 'Conventional Commit',
      scoped: 'Names a scope',
      lower_case: 'Lower case',
      no_period: 'No period',
      no_emoji: 'No emoji',
      signed_off: 'Signed off',
    }),
    lines('subject_like', 'The subject is like one of', 'JIRA-*'),
    { type: 'number', key: 'subject_length', label: 'Most characters in the subject', example: 'Any' },
    lines('message_has', 'It must hold', 'Optional'),
    lines('message_lacks', 'It must not hold', 'Optional'),
  ),
  kind(
    'A branch',
    3,
    lines('never_commit_to', 'Never commit to', 'main'),
    lines('never_push_to', 'Never push to', 'main'),
    lines('branch_like', 'A new branch is named like one of', 'feature/*'),
    ASKED,
  ),
];

/** As it is typed: with blank lines, and with what was typed for another kind, in case that is chosen again. */
export interface ConditionDraft {
  kind: string;
  values: Condition;
}

export const NEW_DRAFT: ConditionDraft = { kind: 'never_run', values: {} };

export function fieldsOf(draft: ConditionDraft): CheckField[] {
  return CHECK_KINDS.find(({ name }) => name === draft.kind)?.fields ?? [];
}

export function draftsOf(check: Check | undefined): ConditionDraft[] {
  if (!check) return [NEW_DRAFT];
  return (check.all ?? [check]).map((values) => ({
    kind: CHECK_KINDS.find(({ leads }) => leads.some((key) => key in values))?.name ?? NEW_DRAFT.kind,
    values,
  }));
}

function conditionOf(draft: ConditionDraft): Condition {
  const given = fieldsOf(draft).flatMap(({ key }) => {
    const typed = draft.values[key];
    const value = Array.isArray(typed) ? typed.filter((line) => line.trim() !== '') : typed;
    const isBlank = Array.isArray(value) ? value.length === 0 : value === undefined || value === '' || value === false;
    return isBlank ? [] : [[key, value] as const];
  });
  return Object.fromEntries(given);
}

/** Whether it says what to check. The server judges the rest. */
export function isFilledIn(draft: ConditionDraft): boolean {
  const condition = conditionOf(draft);
  return CHECK_KINDS.some(({ leads }) => leads.some((key) => key in condition));
}

export function checkOf(drafts: ConditionDraft[]): Check {
  const all = drafts.map(conditionOf);
  return all.length === 1 && all[0] ? all[0] : { all };
}
