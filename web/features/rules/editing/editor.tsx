import { useState, type ReactNode } from 'react';
import type { FileSection, RuleFileOutline } from '#shared/rule-file';
import type { Rule } from '#shared/rules';
import { useAddress } from '../../../domain/address';
import { DoneNotice, type Done } from '../../../domain/change/apply';
import { useDraft } from '../../../domain/draft';
import { Button } from '../../../ui/button';
import { Notice } from '../../../ui/states';
import {
  actionsOn,
  fileTarget,
  hasTyping,
  newEdit,
  ruleTarget,
  sectionTarget,
  type Action,
  type Edit,
  type Target,
} from './edit';
import { EditDialog } from './edit-dialog';

export interface Editor {
  editRule: (rule: Rule, action: Action) => void;
  editSection: (section: FileSection) => void;
  addToFile: () => void;
  /** The dialog, what the last edit did, and the edits that were left unfinished. */
  view: ReactNode;
}

function idOf({ source, kind, name }: Target): string {
  return kind === 'section' ? `${source}#${name}` : name;
}

/** The address names the open edit. Its text is kept as a draft until it is applied or discarded. */
export function useEditor(file: RuleFileOutline | undefined, rules: Rule[], sources: string[]): Editor {
  const [read, change] = useAddress();
  const [drafts, save] = useDraft<Edit[]>('rule-edits', []);
  const [done, setDone] = useState<Done>();
  const id = read('edit');
  const others = drafts.filter((draft) => idOf(draft.target) !== id && hasTyping(draft));
  // A link can name a rule that has no draft yet.
  const linked = rules.find(({ key }) => key === id);
  const open =
    drafts.find(({ target }) => idOf(target) === id) ?? (file && linked && newEdit(ruleTarget(file, linked)));

  const begin = (target: Target, action?: Action): void => {
    const edit = others.find((draft) => idOf(draft.target) === idOf(target)) ?? newEdit(target);
    const [offered] = actionsOn(target).find(([each]) => each === action) ?? [];
    save([...others.filter((draft) => draft !== edit), { ...edit, action: offered ?? edit.action }]);
    change({ edit: idOf(target) });
  };
  const end = (changes = {}): void => {
    save(others);
    change({ edit: '', ...changes }, true);
  };
  const view = (
    <>
      {done && <DoneNotice key={done.proposal} done={done} />}
      {others.map(({ target }) => (
        <Notice key={idOf(target)} tone="warn">
          <span className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
            Your edit of {target.line > 0 ? `${target.source}:${target.line}` : target.source} is not applied yet.
            <Button className="text-ink" onClick={() => begin(target)}>
              Continue
            </Button>
          </span>
        </Notice>
      ))}
      {open && (
        <EditDialog
          key={id}
          edit={open}
          files={sources.filter(
            (path) => path !== open.target.source && path.endsWith('.ctx') === (open.target.entries !== undefined),
          )}
          headings={file?.source === open.target.source ? file.sections.map(({ heading }) => heading) : []}
          onChange={(edit) => save([...others, edit])}
          onClose={() => (hasTyping(open) ? change({ edit: '' }, true) : end())}
          onDiscard={() => end()}
          onDone={(result) => {
            setDone(result);
            end({ source: open.target.source, rule: '', line: open.target.line });
          }}
        />
      )}
    </>
  );
  return {
    editRule: (rule, action) => file && begin(ruleTarget(file, rule), action),
    editSection: (section) => file && begin(sectionTarget(file, section)),
    addToFile: () => file && begin(fileTarget(file)),
    view,
  };
}
