import type { ReactNode } from 'react';
import type { EntryMove } from '#shared/rule-file';
import type { Client } from '../../../api/client';
import { useAction, useApi } from '../../../api/queries';
import { applyNow, replyOf, takeBack, type Done } from '../../../domain/change/apply';
import { ChangeDialog } from '../../../domain/change/change-dialog';
import { proposalPath, useGoTo } from '../../../domain/links';
import { ErrorNotice } from '../../../domain/page';
import { useHeldVersion } from '../../../domain/review';
import { Button } from '../../../ui/button';
import { useDebounced } from '../../../ui/debounce';
import { Checkbox, ToggleGroup } from '../../../ui/fields';
import { actionsOn, hasTyping, isComplete, operationsOf, type Action, type Edit } from './edit';
import { EditFields } from './edit-fields';

const DONE: Record<Action, string> = {
  reword: 'Reworded in',
  add: 'Added to',
  add_section: 'Added to',
  move: 'Moved, in',
  remove: 'Removed from',
};

interface Plan extends EntryMove {
  diff: string;
  files: string[];
  /** Other hosts' files that have the same lines. */
  copies: string[];
  /** The edit that it was made for. */
  typed: string;
  /** The lines that would go. Someone else's change to them must not slip into what is approved. */
  version: string;
}

const NO_PLAN: Plan = { proposals: [], diff: '', files: [], copies: [], typed: '', version: '' };

async function planOf(api: Client, edit: Edit, files: string[]): Promise<Plan> {
  const { source, entries } = edit.target;
  const { proposals } =
    entries && edit.action === 'move'
      ? await (
          await api.rules['move-entries'].$post({
            json: { keys: entries.map(({ key }) => key), to: edit.toPath.trim() },
          })
        ).json()
      : { proposals: [{ ctx_path: source, operations: operationsOf(edit, files) }] };
  const drafts = await Promise.all(proposals.map(async (json) => (await api.proposals.draft.$post({ json })).json()));
  const diff = drafts.map((draft) => draft.diff).join('');
  return {
    proposals,
    diff,
    typed: JSON.stringify(edit),
    version: diff.match(/^-.*/gm)?.join('\n') ?? '',
    files: drafts.flatMap(({ files }) => files.map(({ path }) => path)),
    copies: drafts.flatMap(({ copies }) => copies),
  };
}

/** Stops at a proposal that has to wait. A move between `.ctx` files is two, and an error leaves neither made. */
async function carryOut(
  api: Client,
  { proposals }: Plan,
  isForReview: boolean,
): Promise<{ applied: string[]; waiting?: string }> {
  const applied: string[] = [];
  try {
    for (const json of proposals) {
      // All of the diff is meant, even if it was undone before, or is still in the file that it moves from.
      const proposed = await (await api.proposals.$post({ json: { ...json, may_repeat: true } })).json();
      const { id, isApplied } =
        isForReview && proposed.id ? { id: proposed.id, isApplied: false } : await applyNow(api, proposed);
      if (!isApplied) return { applied, waiting: id };
      applied.push(id);
    }
  } catch (error) {
    await takeBack(api, applied);
    throw error;
  }
  return { applied };
}

interface EditDialogProps {
  edit: Edit;
  files: string[];
  headings: string[];
  onChange: (edit: Edit) => void;
  onClose: () => void;
  onDiscard: () => void;
  onDone: (done: Done) => void;
}

export function EditDialog({
  edit,
  files,
  headings,
  onChange,
  onClose,
  onDiscard,
  onDone,
}: EditDialogProps): ReactNode {
  const { target, action } = edit;
  const typed = JSON.stringify(edit);
  const isSettled = useDebounced(typed, 300) === typed;
  const preview = useApi(['edit', typed], async (api) => replyOf(await planOf(api, edit, files)), {
    enabled: isSettled && isComplete(edit),
    keepPrevious: true,
  });
  const held = useHeldVersion(preview.data ?? NO_PLAN, (each) => each.typed === typed);
  const plan = isComplete(edit) && held.shown !== NO_PLAN ? held.shown : undefined;

  const goTo = useGoTo();
  const submit = useAction(async (api, { isForReview }: { isForReview: boolean; typed: string }) => {
    const { applied, waiting } = await carryOut(api, plan ?? NO_PLAN, isForReview);
    if (waiting) {
      onDiscard();
      goTo(proposalPath(waiting));
    } else {
      const where = plan?.files.map((path) => `\`${path}\``).join(' and ');
      onDone({ summary: `${DONE[action]} ${where}.`, proposal: applied[0], undo: () => takeBack(api, applied) });
    }
    return replyOf(null);
  });

  const isReady =
    plan?.typed === typed && plan.diff !== '' && !preview.isError && !held.isOutdated && !submit.isPending;
  const actions = actionsOn(target);
  const subject = {
    rule: `the rule at \`${target.source}:${target.line}\``,
    section: `the section “${target.text}”`,
    file: `\`${target.source}\``,
  };
  return (
    <ChangeDialog
      title={`Change ${subject[target.kind]}`}
      onClose={onClose}
      diff={preview.isError ? undefined : plan?.diff}
      isLoading={isComplete(edit) && !preview.isError && plan?.typed !== typed}
      buttons={
        <>
          <Button variant="primary" disabled={!isReady} onClick={() => submit.mutate({ isForReview: false, typed })}>
            Apply
          </Button>
          {!(target.entries && action === 'move') && (
            <Button disabled={!isReady} onClick={() => submit.mutate({ isForReview: true, typed })}>
              Propose for review
            </Button>
          )}
          <Button onClick={onDiscard}>{hasTyping(edit) ? 'Discard' : 'Close'}</Button>
          {plan && plan.copies.length > 0 && (
            <Checkbox
              label={`Also change ${plan.copies.join(' and ')}`}
              checked={edit.inCopies}
              onChange={(event) => onChange({ ...edit, inCopies: event.target.checked })}
            />
          )}
        </>
      }
    >
      {actions.length > 1 && (
        <ToggleGroup
          label="Change"
          choices={actions}
          value={action}
          onChange={(next) => onChange({ ...edit, action: actions.find(([each]) => each === next)?.[0] ?? action })}
        />
      )}
      <EditFields edit={edit} files={files} headings={headings} onChange={onChange} />
      {held.notice}
      <ErrorNotice
        error={(submit.variables?.typed === typed ? submit.error : null) ?? (submit.isPending ? null : preview.error)}
      />
    </ChangeDialog>
  );
}
