import { useState, type ReactNode } from 'react';
import type { FileSection, RuleFileOutline } from '#shared/rule-file';
import type { Rule, RulesReport } from '#shared/rules';
import { useAddress } from '../../domain/address';
import { useSuggestions } from '../../domain/change/open-suggestion';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { DetailPane } from '../../ui/detail-pane';
import { Empty } from '../../ui/states';
import type { Editor } from './editing/editor';
import { MoveCard } from './move-card';
import { RuleFile } from './rule-file';
import { RulePanel } from './rule-panel';

/** A filter beside the statuses. */
export const CHECKED = 'checked';

const NO_SECTIONS: FileSection[] = [];

function mostBroken(rules: Rule[]): Rule | undefined {
  return rules.reduce<Rule | undefined>(
    (worst, rule) => (worst && worst.broken >= rule.broken ? worst : rule),
    undefined,
  );
}

export function wasServed(rules: Rule[]): boolean {
  return rules.some(({ was_served }) => was_served);
}

interface WorkbenchProps {
  report: RulesReport;
  status: string;
  /** The report is not one from an earlier visit, nor one that an import is still filling. */
  isSettled: boolean;
  file: RuleFileOutline | undefined;
  editor: Editor;
}

/** The file, and beside it the selected rule. An edit changes a rule's key, so the address may name its line instead. */
export function Workbench({ report: { rules }, status, isSettled, file, editor }: WorkbenchProps): ReactNode {
  const [read, change] = useAddress();
  const suggestions = useSuggestions().data?.suggestions ?? [];
  const matches = (rule: Rule): boolean =>
    status === '' || (status === CHECKED ? rule.check !== null : rule.status === status);
  // It stays once the sessions are in, so that a live update does not put another rule under the buttons.
  const [opening, setOpening] = useState<string>();
  const [isFirm, setFirm] = useState(false);
  const worst = mostBroken(rules.filter(matches));
  const givesWay = (!isFirm && Boolean(worst?.broken)) || !rules.some(({ key }) => key === opening);
  if (givesWay && opening !== worst?.key) setOpening(worst?.key);
  if (!isFirm && isSettled && wasServed(rules)) setFirm(true);
  const line = Number(read('line'));
  const atLine = line > 0 ? (rules.find(({ end_line }) => end_line >= line) ?? rules.at(-1)) : undefined;
  const selected = read('rule') || (atLine?.key ?? opening);
  const canEdit = file !== undefined && file.kind !== 'other';
  if (selected === undefined) {
    return (
      <Card>
        <Empty title={status === '' ? 'This file holds no rules' : 'No rule in this file has that status'}>
          {canEdit && status === '' && <Button onClick={editor.addToFile}>Add a rule</Button>}
        </Empty>
      </Card>
    );
  }
  const noteOn = (section: FileSection): ReactNode => {
    const move = suggestions.find(({ place }) => place?.source === file?.source && place?.line === section.line);
    return move && <MoveCard suggestion={move} fileTokens={rules.reduce((sum, { tokens }) => sum + tokens, 0)} />;
  };
  return (
    <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,1fr)_22rem] xl:grid-cols-[minmax(0,1fr)_27rem]">
      <RuleFile
        rules={rules}
        sections={file?.sections ?? NO_SECTIONS}
        noteOn={noteOn}
        onEdit={canEdit ? editor.editSection : undefined}
        isShown={(rule) => matches(rule) || rule.key === selected}
        selected={selected}
        hasStatuses={wasServed(rules)}
        onSelect={(rule) => change({ rule: rule.key, source: rule.source, line: '' })}
      />
      <DetailPane picked={read('rule')}>
        <RulePanel ruleKey={selected} hasStatuses={wasServed(rules)} onEdit={canEdit ? editor.editRule : undefined} />
      </DetailPane>
    </div>
  );
}
