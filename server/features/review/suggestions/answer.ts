import { ruleRecord } from '#features/observe/rules/record';
import { CHECKS_FILE } from '#memory/catalog/named-facts';
import { forgetAnswers, noteAnswer } from '#memory/ledger/reports/samples';
import type { Workspace } from '#memory/workspace';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { CtxkitError } from '#platform/errors';
import { clip } from '#platform/text';
import { itemsOf, memberOf, withMember, type DataMap } from '#platform/yaml/data';
import { newRuleIn } from '#shared/new-rule';
import type { ProposeInput } from '#shared/proposals';
import type { AcceptedSuggestion, AcceptInput, SuggestionDetail } from '#shared/suggestions';
import { markFact } from '../changes/marks';
import { withSetting } from '../changes/place-setting';
import { draftProposal, propose } from '../changes/proposals/propose';
import { onBreakEdit, setOnBreak } from '../changes/set-check';
import { editSettingsFile, previewSettingsFile } from '../changes/settings-file';
import type { Remedy } from './finding';
import { findOffers, type Offer } from './suggestions';

const AUTHOR = 'usage';

type RemedyOf<Type> = Extract<Remedy, { type: Type }>;

async function requireOffer(workspace: Workspace, id: string): Promise<Offer> {
  const found = (await findOffers(workspace)).offers.find(({ suggestion }) => suggestion.id === id);
  if (found) return found;
  throw new CtxkitError(
    'not_found',
    `There is no suggestion ${clip(id, 100)}. Its fact or its counts may have changed.`,
    {
      hint: '`ctxkit suggestions` lists the current ones.',
    },
  );
}

function changeOf(action: RemedyOf<'propose' | 'rewrite'>): ProposeInput {
  const { ctx_path } = action;
  return action.type === 'propose'
    ? { ctx_path, operations: action.operations }
    : { ctx_path, diff_content: action.text };
}

function newRule({ ctx_path }: RemedyOf<'write'>, { text = '', path = ctx_path }: AcceptInput): ProposeInput {
  if (text.trim() === '')
    throw new CtxkitError('invalid', 'This suggestion needs the words of the rule.', {
      hint: 'Give them as `--text`.',
    });
  return newRuleIn(path, text);
}

function budgeted({ agent, budget }: RemedyOf<'set_budget'>): (settings: DataMap) => DataMap {
  return (settings) => withSetting(settings, 'budget', budget, agent ?? undefined);
}

async function diffOf(workspace: Workspace, action: Remedy): Promise<string> {
  switch (action.type) {
    case 'write':
      return '';
    case 'propose':
    case 'rewrite':
      return (await draftProposal(workspace, changeOf(action))).diff;
    case 'set_on_break':
      return previewSettingsFile(workspace, CHECKS_FILE, onBreakEdit(await ruleRecord(workspace), action));
    case 'mute':
      return previewSettingsFile(workspace, WORKSPACE_CONFIG, (settings) =>
        withMember(settings, 'mutes', [...itemsOf(memberOf(settings, 'mutes')), action.key]),
      );
    case 'set_budget':
      return previewSettingsFile(workspace, WORKSPACE_CONFIG, budgeted(action));
  }
}

/** A suggestion with the diff that it would make. Nothing is written. */
export async function showSuggestion(workspace: Workspace, id: string): Promise<SuggestionDetail> {
  const { suggestion, finding } = await requireOffer(workspace, id);
  return { ...suggestion, diff: await diffOf(workspace, finding.action) };
}

/** A change to memory joins the queue of proposals. A change to a setting is written, and goes in the audit log. */
export async function acceptSuggestion(
  workspace: Workspace,
  id: string,
  input: AcceptInput = {},
): Promise<AcceptedSuggestion> {
  const {
    finding: { action },
    suggestion,
  } = await requireOffer(workspace, id);
  if (action.type !== 'write' && (input.text ?? input.path) !== undefined)
    throw new CtxkitError('invalid', 'Only a suggestion to write a rule takes a text or a path.');
  const [title = '', reason] = [suggestion.title, suggestion.reason].map((text) => text.replaceAll('`', ''));
  const written = (path: string, summary: string): AcceptedSuggestion => ({
    id,
    proposal: null,
    config: { path, summary },
  });
  switch (action.type) {
    case 'mute':
      await markFact(workspace, { key: action.key, muted: true });
      return written(WORKSPACE_CONFIG, `Muted ${action.key}`);
    case 'set_on_break':
      await setOnBreak(workspace, action);
      return written(CHECKS_FILE, `Set ${action.key} to block`);
    case 'set_budget':
      await editSettingsFile(workspace, WORKSPACE_CONFIG, `${title}. ${reason}`, budgeted(action));
      return written(
        WORKSPACE_CONFIG,
        `Set the budget${action.agent === null ? '' : ` for ${action.agent}`} to ${action.budget}`,
      );
    default: {
      // People's own words stay out of a proposal, which a team may share.
      const change =
        action.type === 'write' ? { ...newRule(action, input), reason: title } : { ...changeOf(action), title, reason };
      // One that was rejected and restored is meant again. One that still waits is not proposed twice.
      const may_repeat = suggestion.proposal_id === null;
      const proposal = await propose(workspace, { ...change, author: AUTHOR, may_repeat });
      if (proposal.id !== null) noteAnswer(workspace.ledger, id, proposal.id);
      return { id, proposal, config: null };
    }
  }
}

/** It stays away until it is restored, or what it is about changes. */
export async function dismissSuggestion(workspace: Workspace, id: string): Promise<{ id: string }> {
  noteAnswer(workspace.ledger, (await requireOffer(workspace, id)).topic, null);
  return { id };
}

/** Brings back one that was dismissed, or whose proposal was rejected. */
export async function restoreSuggestion(workspace: Workspace, id: string): Promise<{ id: string }> {
  const { topic, isDismissed } = await requireOffer(workspace, id);
  if (isDismissed) forgetAnswers(workspace.ledger, [id, topic]);
  return { id };
}
