import { RESOLVE_ALIASES, STRATEGIES } from '#shared/conflicts';
import { entrySection } from '#shared/ctx';
import { operationVerb, PROPOSE_ALIASES } from '#shared/proposals';
import { count, oneOf, SESSION, text, texts, type Tool } from '../tool';
import type * as calls from './change-calls';

const PROPOSAL = { proposal_id: text('The prop_ id') };
const OPERATION = {
  type: 'object',
  properties: {
    op: oneOf(operationVerb.options),
    section: oneOf(entrySection.options),
    key: text('The entry’s f- id or name. Words mean one sentence'),
    heading: text('A rule file’s section'),
    to: { type: 'object', description: 'For move: path, heading, after, paths' },
    value: text('The entry’s new text'),
  },
  required: ['op'],
};

/** A host starts the server with every session, and few sessions need the writer and its parsers. */
function onDemand(name: keyof typeof calls): Tool['run'] {
  return async (call) => (await import('./change-calls'))[name](call);
}

export const CHANGE_TOOLS: Tool[] = [
  {
    name: 'ctxkit.propose_update',
    title: 'Propose a fact',
    description: 'Propose new facts, or edits to a .ctx or rule file, for a person to review.',
    isReadOnly: false,
    arguments: {
      learned_facts: texts('New facts, each a sentence that stands alone and names any file it is about'),
      evidence_paths: texts('Files that show it; they choose the file'),
      replaces: text('The f- id or words of a fact that they correct'),
      operations: { type: 'array', items: OPERATION, description: 'Edits, in place of learned_facts' },
      ctx_path: text('The file; needed with operations'),
      reason: text('For the reviewer'),
      ...SESSION,
    },
    aliases: PROPOSE_ALIASES,
    run: onDemand('proposeUpdate'),
  },
  {
    name: 'ctxkit.apply_proposal',
    title: 'Apply an approved proposal',
    description: 'Write a proposal to its file. Refused unless a person has approved it.',
    isReadOnly: false,
    arguments: PROPOSAL,
    required: ['proposal_id'],
    run: onDemand('applyProposal'),
  },
  {
    name: 'ctxkit.reject_proposal',
    title: 'Reject a proposal',
    description: 'Take a pending proposal out of the queue. A person can reopen it.',
    isReadOnly: false,
    arguments: { ...PROPOSAL, reason: text('Why') },
    required: ['proposal_id'],
    run: onDemand('rejectProposal'),
  },
  {
    name: 'ctxkit.conflicts.resolve',
    title: 'Propose how to resolve a conflict',
    description: 'Propose a resolution for a person to review. With no arguments, list the open conflicts.',
    isReadOnly: false,
    arguments: {
      conflict_id: text('The conflict_ id'),
      strategy: oneOf(STRATEGIES),
      accept: text('The winning side’s id, session or author'),
      text: text('New wording, in place of any side’s'),
      ...SESSION,
    },
    aliases: RESOLVE_ALIASES,
    run: onDemand('resolveConflict'),
  },
  {
    name: 'ctxkit.history.show',
    title: 'Show the history',
    description: 'Who changed a .ctx or rule file, when and why, newest first.',
    isReadOnly: true,
    arguments: { ctx_path: text('Default: every file'), limit: count('Default: 10') },
    aliases: { ctx_path: 'path', count: 'limit' },
    run: onDemand('showHistory'),
  },
];
