import { resolve } from 'node:path';
import type * as z from 'zod/mini';
import * as evidence from '#features/integrations/work/checks/criteria/pack';
import * as witnesses from '#features/integrations/work/checks/witnesses/check';
import * as rules from '#features/observe/rules/rules';
import { submitUsage } from '#features/observe/usage/submit';
import { servePack } from '#features/packs/serve-pack';
import * as proposals from '#features/review/changes/proposals/propose';
import * as facts from '#features/review/changes/proposals/remember';
import { Workspace } from '#memory/workspace';
import { rememberRepository } from '#memory/workspace/known-repositories';
import { findRepository } from '#memory/workspace/repository';
import { isRecord } from '#platform/collections';
import { CtxkitError, toCtxkitError } from '#platform/errors';
import { parseInput } from '#platform/input';
import { didYouMean } from '#platform/spelling';
import { clip } from '#platform/text';
import type { EvidencePack, EvidencePacket } from '#shared/criteria';
import { rememberInput } from '#shared/learned';
import { placeInput } from '#shared/library';
import { ceiling } from '#shared/packets';
import { packInput, type PackResult } from '#shared/packs';
import { proposeInput, type Operation, type Proposed } from '#shared/proposals';
import { rulesQuery, type RulesReport } from '#shared/rules';
import { usageSubmission, type UsageReport } from '#shared/usage';
import type { WitnessPacket, WitnessReport } from '#shared/witnesses';
import type {
  EvidenceOptions,
  FieldReader,
  PackOptions,
  ProposeOptions,
  RememberOptions,
  RulesOptions,
  UsageOptions,
} from './options';

export { CtxkitError, type ErrorKind } from '#platform/errors';
export type * from './options';
export type {
  EvidencePack,
  EvidencePacket,
  Operation,
  PackResult,
  Proposed,
  RulesReport,
  UsageReport,
  WitnessPacket,
  WitnessReport,
};

/** A misspelt option would otherwise leave its default in force, and nobody would know. */
function requireKnown(options: unknown, shape: object): void {
  const known = Object.keys(shape);
  const stray = isRecord(options) ? Object.keys(options).find((name) => !known.includes(name)) : undefined;
  if (stray === undefined) return;
  throw new CtxkitError('invalid', `There is no option "${clip(stray, 60)}".`, {
    hint: didYouMean(stray, known) ?? `The options are ${known.join(', ')}.`,
  });
}

/** Each call opens and closes its own workspace, so a caller has nothing to release. */
async function inRepository<Schema extends z.ZodMiniObject, Result>(
  schema: Schema,
  options: unknown,
  work: (workspace: Workspace, input: z.output<Schema>, cwd: string) => Promise<Result> | Result,
): Promise<Result> {
  let workspace: Workspace | undefined;
  try {
    requireKnown(options, { ...schema.shape, ...placeInput.shape });
    const cwd = resolve(parseInput(placeInput, options).cwd);
    const input = parseInput(schema, options);
    workspace = new Workspace(findRepository(cwd));
    rememberRepository(workspace.repository);
    return await work(workspace, input, cwd);
  } catch (error) {
    throw toCtxkitError(error);
  } finally {
    workspace?.close();
  }
}

/** The facts that matter for a request, with a receipt unless it is a preview. Give the agent its `text`. */
export function buildPack(options: PackOptions): Promise<PackResult> {
  return inRepository(packInput, options, (workspace, input, cwd) =>
    servePack(workspace, { ...input, cwd }, 'library'),
  );
}

/** Records which of a receipt's facts were used: all that is reported, or none. Twice is the same as once. */
export function reportUsage(options: UsageOptions): Promise<UsageReport> {
  return inRepository(usageSubmission, options, (workspace, input) => submitUsage(workspace, input));
}

/** Each rule, in the order of its file, with whether agents broke it, followed it or never needed it. */
export function reportRules(options: RulesOptions = {}): Promise<RulesReport> {
  return inRepository(rulesQuery, options, rules.rulesReport);
}

/** Puts changes to a `.ctx` or a rule file in the review queue. */
export function propose(options: ProposeOptions): Promise<Proposed> {
  return inRepository(proposeInput, options, (workspace, input) => proposals.propose(workspace, input));
}

/** Puts one fact in the review queue. */
export function remember(options: RememberOptions): Promise<Proposed> {
  return inRepository(rememberInput, options, (workspace, input, cwd) => facts.remember(workspace, input, cwd));
}

/** Counts the pairs of claims that conflict, and returns the first. It does no I/O. */
export function checkContextWitnesses(packet: WitnessPacket): WitnessReport {
  return witnesses.checkContextWitnesses(packet);
}

/** Lists every criterion, with the evidence of as many as fit the budget. Only `read` does any I/O. */
export async function packCriterionEvidence(
  packet: EvidencePacket,
  read: FieldReader,
  options?: EvidenceOptions,
): Promise<EvidencePack> {
  requireKnown(options, ceiling.shape);
  return evidence.packCriterionEvidence(packet, read, options);
}
