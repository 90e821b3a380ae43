import { resolve } from 'node:path';
import * as proposals from '#features/changes/proposals/propose';
import * as evidence from '#features/evidence/pack';
import { servePack } from '#features/packs/serve-pack';
import { submitUsage } from '#features/usage/submit';
import * as witnesses from '#features/witnesses/check';
import { Workspace } from '#memory/workspace';
import { rememberRepository } from '#memory/workspace/known-repositories';
import { findRepository } from '#memory/workspace/repository';
import { toCtxkitError } from '#platform/errors';
import { parseInput } from '#platform/input';
import type { EvidencePack, EvidencePacket } from '#shared/criteria';
import { placeInput } from '#shared/library';
import { packInput, type PackResult } from '#shared/packs';
import { proposeInput, rememberInput, type Operation, type Proposed } from '#shared/proposals';
import { usageSubmission, type UsageReport } from '#shared/usage';
import type { WitnessPacket, WitnessReport } from '#shared/witnesses';
import type {
  EvidenceOptions,
  FieldReader,
  PackOptions,
  ProposeOptions,
  RememberOptions,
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
  UsageReport,
  WitnessPacket,
  WitnessReport,
};

/** Each call opens and closes its own workspace, so a caller has nothing to release. */
async function inRepository<Result>(
  options: unknown,
  work: (workspace: Workspace, cwd: string) => Promise<Result> | Result,
): Promise<Result> {
  let workspace: Workspace | undefined;
  try {
    const cwd = resolve(parseInput(placeInput, options).cwd);
    workspace = new Workspace(findRepository(cwd));
    rememberRepository(workspace.repository);
    return await work(workspace, cwd);
  } catch (error) {
    throw toCtxkitError(error);
  } finally {
    workspace?.close();
  }
}

/** The facts that matter for a request, with a receipt unless it is a preview. Give the agent its `text`. */
export function buildPack(options: PackOptions): Promise<PackResult> {
  return inRepository(options, (workspace, cwd) =>
    servePack(workspace, parseInput(packInput, { ...options, cwd }), 'library'),
  );
}

/** Records which of a receipt's facts were used: all that is reported, or none. Twice is the same as once. */
export function reportUsage(options: UsageOptions): Promise<UsageReport> {
  return inRepository(options, (workspace) => submitUsage(workspace, parseInput(usageSubmission, options)));
}

/** Puts changes to a `.ctx` in the review queue. */
export function propose(options: ProposeOptions): Promise<Proposed> {
  return inRepository(options, (workspace) => proposals.propose(workspace, parseInput(proposeInput, options)));
}

/** Puts one gotcha in the review queue. */
export function remember(options: RememberOptions): Promise<Proposed> {
  return inRepository(options, (workspace, cwd) =>
    proposals.remember(workspace, parseInput(rememberInput, options), cwd),
  );
}

/** Counts the pairs of claims that conflict, and returns the first. It does no I/O. */
export function checkContextWitnesses(packet: WitnessPacket): WitnessReport {
  return witnesses.checkContextWitnesses(packet);
}

/** Lists every criterion, with the evidence of as many as fit the budget. Only `read` does any I/O. */
export function packCriterionEvidence(
  packet: EvidencePacket,
  read: FieldReader,
  options?: EvidenceOptions,
): Promise<EvidencePack> {
  return evidence.packCriterionEvidence(packet, read, options);
}
