import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { unfinishedEvent } from '#memory/ledger/events';
import { withdrawReceipt } from '#memory/ledger/receipts';
import { projectOf } from '#memory/workspace/project';
import { resolveInside } from '#platform/files';
import { fromStored } from '#platform/sqlite';
import { quotedIn } from '../host-files/quoted';
import { factsLoadedFrom } from '../host-files/rule-files';
import type { Agent } from './agent';
import { recordRuleFiles, type Guess } from './host-rules';

// What a host says that it loaded comes after ctxkit's guess, and has the last word.

function guessesOf({ state }: Agent): [note: string, guess: Guess][] {
  return state.notes('guessed').map((note) => [note, fromStored<Guess>(note)]);
}

/** The host has named a file that it loaded. */
export function confirmRuleFile(agent: Agent, path: string): void {
  const { state } = agent;
  for (const [note, guess] of guessesOf(agent).filter(([, { open }]) => open.includes(path))) {
    state.drop('guessed', note);
    const open = guess.open.filter((each) => each !== path);
    if (open.length > 0) state.note('guessed', JSON.stringify({ ...guess, open }));
  }
  if (!state.notes('loaded').includes(path)) recordRuleFiles(agent, [path]);
}

/** Takes the files that never came out of the record, so that their facts are sent like any others. */
function withdraw(agent: Agent, { paths, receipt, call, at }: Guess, missing: string[]): void {
  const { ledger, memory, host, state, entry, session } = agent;
  if (!host || missing.length === 0) return;
  if (receipt !== undefined) withdrawReceipt(ledger, receipt);
  session.receipts++;
  state.releaseLoaded(factsLoadedFrom(memory, host.rules, paths));
  for (const path of paths) state.drop('loaded', path);
  const kept = paths.filter((path) => !missing.includes(path));
  recordRuleFiles({ ...agent, entry: { ...entry, at } }, kept, call);
}

/** A call that failed has brought no rule files, unless its host says so. */
export function withdrawGuessAt(agent: Agent, call: string): void {
  for (const [note, guess] of guessesOf(agent).filter(([, each]) => each.call === call)) {
    agent.state.drop('guessed', note);
    withdraw(agent, guess, guess.open);
  }
}

function missingFrom(memory: Memory, reported: string[] | { within: string }, paths: string[]): string[] {
  const { repository, catalog } = memory;
  if ('within' in reported) {
    const isQuoted = quotedIn(reported.within);
    return paths.filter((path) => !factsWith(catalog, 'source', [path]).every(isQuoted));
  }
  const { locate } = projectOf(repository);
  const loaded = reported.flatMap((path) => locate(path) || []).map((path) => resolveInside(repository.root, path));
  return paths.filter((path) => !loaded.includes(path));
}

/** Holds each guess that the host has not confirmed against its transcript. One that is open at a turn's end stands. */
export function settleGuesses(agent: Agent): void {
  const { ledger, memory, host, state, entry } = agent;
  const { transcript, subagent } = entry;
  if (entry.origin !== 'hook' || !host?.rules.reported) return;
  for (const [note, guess] of guessesOf(agent)) {
    const { call, open, at } = guess;
    const reported = transcript === undefined ? null : host.rules.reported({ transcript, subagent, call, at });
    if (reported || entry.type === 'turn_end' || entry.type === 'subagent_end') state.drop('guessed', note);
    if (!reported) continue;
    const missing = missingFrom(memory, reported, open);
    withdraw(agent, guess, missing);
    // After a call that was refused, the next one may well bring them.
    const hasRun = call === undefined || unfinishedEvent(ledger, entry, call, 'tool_success') !== undefined;
    if (hasRun) for (const path of missing) state.note('skipped', path);
  }
}
