import type { Command } from 'commander';
import { addCommand, addGroup, type Call, type Description } from '../command';
import type { Outcome } from '../output';
import { addTrackerOptions } from '../tracker-options';

const PACKET = '--packet <file>';
const EVIDENCE_ROOT = '--evidence-root <dir>';
const EVIDENCE_ROOT_HELP = "the folder that the packet's paths start from (default: the repository's root)";

/** The checks load on demand, so that the other `work` commands do not pay for them. */
function check(name: 'record' | 'resume' | 'witnesses' | 'evidence'): (call: Call) => Promise<Outcome> {
  return async (call) => (await import('../run-checks'))[name](call);
}

function addBounded(parent: Command, description: Description, run: ReturnType<typeof check>): Command {
  return addCommand(parent, description, run)
    .option('--format <format>', 'toon (default) or json')
    .option('--byte-budget <bytes>', 'most bytes to print, at least 512 (default: 4000)');
}

function registerFreshness(group: Command): void {
  const example = 'ctxkit work freshness resume --receipt RECEIPT';
  const freshness = addGroup(group, { usage: 'freshness', summary: 'Find what no longer holds of a pack', example });
  const recording = {
    usage: 'record',
    summary: "Print a manifest with the digests of a packet's sources",
    example: 'ctxkit work freshness record --packet packet.json > manifest.json',
  };
  addTrackerOptions(addCommand(freshness, recording, check('record')))
    .option(PACKET, 'sections and their sources, as JSON; - reads standard input')
    .option(EVIDENCE_ROOT, EVIDENCE_ROOT_HELP)
    .option('--format <format>', 'json, which is what resume reads')
    .option('--byte-budget <bytes>', 'most bytes to print (default: 262144)');
  const resuming = {
    usage: 'resume',
    summary: 'List the sections of a packet, or the facts of a receipt, that no longer hold',
    example,
  };
  addTrackerOptions(addBounded(freshness, resuming, check('resume')))
    .option('--receipt <id>', 'the receipt of an earlier pack')
    .option(PACKET, 'the packet that was recorded')
    .option('--manifest <file>', 'what record printed for it')
    .option(EVIDENCE_ROOT, EVIDENCE_ROOT_HELP);
}

export function register(group: Command): void {
  registerFreshness(group);
  const witnesses = {
    usage: 'witnesses',
    summary: 'Find claims that contradict each other',
    example: 'ctxkit work witnesses --memory',
  };
  addBounded(group, witnesses, check('witnesses'))
    .option('--memory', "check the repository's own commands and decisions")
    .option(PACKET, 'cited claims, as JSON; - reads standard input');
  const evidence = {
    usage: 'evidence',
    summary: 'Pack acceptance criteria with their evidence',
    example: 'ctxkit work evidence --id shop-41',
  };
  addTrackerOptions(addBounded(group, evidence, check('evidence')))
    .option('--id <item>', "use this item's own acceptance criteria")
    .option(PACKET, 'criteria and their bindings, as JSON; - reads standard input');
}
