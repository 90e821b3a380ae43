import type { Command } from 'commander';
import {
  acceptSuggestion,
  dismissSuggestion,
  restoreSuggestion,
  showSuggestion,
} from '#features/review/suggestions/answer';
import { listSuggestions } from '#features/review/suggestions/suggestions';
import { parseInput } from '#platform/input';
import { clip, oneLine, plural } from '#platform/text';
import { acceptInput, type SuggestedAction, type Suggestion } from '#shared/suggestions';
import { addCommand, addGroup, type Call, type Description } from '../command';
import type { Outcome } from '../output';
import { proposedOutcome } from '../proposal-output';

const EFFECTS: Record<SuggestedAction['type'], string> = {
  propose: 'makes a proposal',
  rewrite: 'makes a proposal',
  write: 'proposes your rule',
  set_on_break: 'blocks the next break, in .ctxl/checks.yaml',
  mute: 'edits .ctxl/config.yaml',
  set_budget: 'edits .ctxl/config.yaml',
};

function nextStep({ id, action, proposal_id }: Suggestion): string {
  if (proposal_id) return `Waits for review as ${proposal_id}.`;
  return `\`ctxkit suggestions accept ${id}${action.type === 'write' ? ' --text RULE' : ''}\` ${EFFECTS[action.type]}.`;
}

function describe({ title, reason, facts, quotes, loaded_with }: Suggestion, next: string): string {
  const quoted = facts.map(
    ({ source, line, content }, index) =>
      `${index > 0 ? 'Keeps ' : ''}${source}:${line}  ${clip(oneLine(content), 110)}`,
  );
  const why = quotes.length > 0 ? quotes.map(({ text, at }) => `${at.slice(0, 10)}  “${text}”`) : [reason];
  const scope = loaded_with.length > 0 ? [`It would load with ${loaded_with.join(', ')}.`] : [];
  return [title, ...quoted, ...why, ...scope, next].map(oneLine).join('\n  ');
}

async function list({ workspace, options }: Call): Promise<Outcome> {
  const report = await listSuggestions(workspace());
  const { suggestions, dismissed, sessions, fewest_sessions } = report;
  if (options.dismissed === true) {
    const texts = dismissed.map((each) => describe(each, `\`ctxkit suggestions restore ${each.id}\` brings it back.`));
    return { json: report, text: texts.join('\n\n') || 'No suggestion is dismissed.' };
  }
  const source = `the last ${plural(sessions, 'session')}`;
  const summary = [
    suggestions.length > 0
      ? `${plural(suggestions.length, 'suggestion')} from ${source}. \`ctxkit suggestions show ID\` prints a diff.`
      : `Nothing to suggest from ${source}. Most patterns must show in ${fewest_sessions} sessions.`,
    ...(dismissed.length > 0 ? [`\`--dismissed\` lists ${dismissed.length} more.`] : []),
  ].join(' ');
  return { json: report, text: [...suggestions.map((each) => describe(each, nextStep(each))), summary].join('\n\n') };
}

async function show({ args: [id = ''], workspace }: Call): Promise<Outcome> {
  const detail = await showSuggestion(workspace(), id);
  return { json: detail, text: `${describe(detail, nextStep(detail))}\n\n${detail.diff}`.trimEnd() };
}

async function accept({ args: [id = ''], options: { text, path }, workspace }: Call): Promise<Outcome> {
  const result = await acceptSuggestion(workspace(), id, parseInput(acceptInput, { text, path }));
  const { proposal, config } = result;
  return { json: result, text: proposal ? proposedOutcome(proposal).text : `${config?.summary} in ${config?.path}.` };
}

async function dismiss({ args: [id = ''], workspace }: Call): Promise<Outcome> {
  const json = await dismissSuggestion(workspace(), id);
  return { json, text: `Dismissed. \`ctxkit suggestions restore ${id}\` brings it back.` };
}

async function restore({ args: [id = ''], workspace }: Call): Promise<Outcome> {
  return { json: await restoreSuggestion(workspace(), id), text: `Restored ${id}.` };
}

export function register(program: Command): void {
  const example = 'ctxkit suggestions';
  const ofOne = (name: string, summary: string): Description => ({
    usage: `${name} <id>`,
    summary,
    example: `${example} ${name} sug_3f9c01ab77d2`,
  });
  const group = addGroup(program, {
    usage: 'suggestions',
    summary: 'Changes to memory that past sessions speak for',
    example,
  });
  addCommand(
    group,
    { usage: 'list', summary: 'List suggestions, each with its counts', example, isDefault: true },
    list,
  ).option('--dismissed', 'list those that were put away');
  addCommand(group, ofOne('show', 'Print the diff that it would make'), show);
  addCommand(group, ofOne('accept', 'Make it a proposal, or write it to the config'), accept)
    .option('--text <rule>', 'the words of a rule to write')
    .option('--path <file>', 'the file for that rule, from the root');
  addCommand(group, ofOne('dismiss', 'Put it away'), dismiss);
  addCommand(group, ofOne('restore', 'Bring back one that was put away'), restore);
}
