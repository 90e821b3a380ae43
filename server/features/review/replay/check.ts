import { draftPack, type Draft } from '#features/packs/build-pack';
import { placeOfRequest } from '#features/packs/serve-pack';
import { searchText, termCounts } from '#memory/catalog/full-text';
import { EXPECTATIONS_FILE } from '#memory/catalog/named-facts';
import { factsInRows, factsWith, factWithKey, rowsHolding } from '#memory/catalog/queries';
import { keysRedactedAnew } from '#memory/catalog/redacted-keys';
import type { Memory } from '#memory/catalog/refresh';
import { asItIs } from '#memory/catalog/trial';
import type { Fact } from '#memory/fact';
import { isNamedBy } from '#memory/fact-keys';
import { describeProblem, describeProblems, problemsOf } from '#memory/problems';
import type { Workspace } from '#memory/workspace';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { redact } from '#platform/secrets';
import { clip, oneLine, plural } from '#platform/text';
import { splitWords } from '#platform/words';
import type { Absence, CheckInput, CheckReport, ExpectationResult } from '#shared/replay';
import { readExpectations, type Expectation, type Wanted } from './expectations';
import { ifApplied } from './if-applied';
import { inSlices } from './slices';

const TEXT_MATCHES = 50;

export const ABSENCES: Record<Absence, string> = {
  REMOVED: 'memory has no such fact',
  UNRELATED: 'the request does not lead to it',
  BUDGET_EXCEEDED: 'it does not fit the budget',
  HOST_LIMIT: "it does not fit the host's limit",
  LOW_SCORE: 'it matches too weakly',
  ALREADY_SENT: 'it was already sent',
  HOST_LOADED: 'the host loads it',
  HOST_EXCLUDED: "the host's settings exclude its file",
  OTHER_HOST: "it is in another host's rule file",
  OUT_OF_SCOPE: 'it is a rule for other files',
  OVERRIDDEN: 'a nearer .ctx or an override file replaces it',
  SUPERSEDED: 'it is superseded',
  DUPLICATE: 'another fact says the same',
  STALE: 'it is stale',
  MUTED: 'it is muted',
  IGNORED: 'it is ignored',
};

/** Case, spacing, code marks and the style of quotes do not matter. */
function plain(text: string): string {
  const folded = text.normalize('NFKC').toLowerCase().replaceAll('`', '');
  return oneLine(folded.replaceAll(/[‘’]/g, "'").replaceAll(/[“”]/g, '"'));
}

export function matches({ key, text }: Wanted, fact: Fact): boolean {
  if (key !== undefined && isNamedBy(fact, [key])) return true;
  // A revision quotes what it removed, which must not pass for the fact itself.
  if (text === undefined || fact.section === 'history') return false;
  return [fact, fact.asWritten].some((wording) => wording && plain(wording.content).includes(plain(text)));
}

function isInMemory({ catalog }: Memory, wanted: Wanted): boolean {
  if (wanted.key !== undefined && factsWith(catalog, 'key', [wanted.key]).length > 0) return true;
  const terms = unique(splitWords(clip(wanted.text ?? '', 500)).map(({ term }) => term));
  const rows = searchText(catalog, 'facts', termCounts(catalog, 'facts', terms), TEXT_MATCHES).map(({ row }) => row);
  const holdsIt = (some: number[]): boolean => factsInRows(catalog, some).some(({ fact }) => matches(wanted, fact));
  if (holdsIt(rows)) return true;
  // The index has whole words, and the text may be part of one.
  return wanted.text !== undefined && holdsIt(rowsHolding(catalog, plain(wanted.text), TEXT_MATCHES));
}

function describe({ key, text }: Wanted): string {
  return redact(text === undefined ? (key ?? '') : `"${clip(oneLine(text), 100)}"`);
}

function failuresIn(memory: Memory, { chosen, omitted }: Draft, { must, must_not }: Expectation): string[] {
  const servedAs = (wanted: Wanted): Fact | undefined => chosen.find(({ fact }) => matches(wanted, fact))?.fact;
  const whyAbsent = (wanted: Wanted): Absence =>
    omitted.find(({ ranked }) => matches(wanted, ranked.fact))?.reason ??
    (memory.config.all('mutes').includes(wanted.key ?? '') ? 'MUTED' : null) ??
    (isInMemory(memory, wanted) ? 'UNRELATED' : 'REMOVED');
  return [
    ...must.flatMap((wanted) => (servedAs(wanted) ? [] : `Lacks ${describe(wanted)}: ${ABSENCES[whyAbsent(wanted)]}.`)),
    ...must_not.flatMap((wanted) => {
      const fact = servedAs(wanted);
      return fact ? `Gets ${describe(wanted)} from ${fact.source}:${fact.line}, and must not.` : [];
    }),
  ];
}

function underPresentKeys({ catalog, repository }: Memory, expectation: Expectation): Expectation {
  const keys = [...expectation.must, ...expectation.must_not].flatMap(({ key }) => key ?? []);
  const gone = keys.filter((key) => !factWithKey(catalog, key));
  const present = new Map(keysRedactedAnew(catalog, repository.root, gone));
  const follow = (wanted: Wanted): Wanted => ({ ...wanted, key: present.get(wanted.key ?? '') ?? wanted.key });
  return { ...expectation, must: expectation.must.map(follow), must_not: expectation.must_not.map(follow) };
}

/** Builds the pack that `inject --preview` would, and holds it against the expectation. */
export function judge(memory: Memory, expectation: Expectation): ExpectationResult {
  const { name, line, request, agent, budget, mode } = expectation;
  try {
    const config = memory.config.for(agent, { budget, 'scoring.mode': mode });
    const place = placeOfRequest(memory.repository, expectation);
    const failures = failuresIn(
      memory,
      draftPack(memory, { request, ...place, config, idsInSession: [] }),
      underPresentKeys(memory, expectation),
    );
    return { name, line, passed: failures.length === 0, failures };
  } catch (error) {
    // Its folder may have gone, which fails this one and not the others.
    if (!(error instanceof CtxkitError)) throw error;
    return { name, line, passed: false, failures: [error.message] };
  }
}

/** Such a line passes whatever is served. That is right for a fact that must never return, and wrong for a typo. */
function idleLines(memory: Memory, { line, must_not }: Expectation): string[] {
  return must_not
    .filter((wanted) => !isInMemory(memory, wanted))
    .map((wanted) => `${EXPECTATIONS_FILE}:${line}: must_not ${describe(wanted)} matches no fact in memory`);
}

/**
 * A setting that is ignored changes every pack, and a fact that is not read passes any `must_not`. What lies outside the
 * repository is never memory, so nothing is missing for it.
 */
function requireSound(memory: Memory): void {
  const [first, ...more] = problemsOf(memory).filter(
    ({ severity, code, path }) => severity === 'error' && (code !== 'OUTSIDE_REPOSITORY' || path === WORKSPACE_CONFIG),
  );
  if (!first) return;
  const others = more.length > 0 ? ` and ${plural(more.length, 'other')}` : '';
  throw new CtxkitError('invalid', `Nothing was checked, because of this error${others}: ${describeProblem(first)}`, {
    code: 'UNSOUND_MEMORY',
    hint: '`ctxkit validate` lists what to fix.',
  });
}

/** Tests memory against the team's expectations. It reads no receipt, so it works in a fresh clone. */
export async function checkExpectations(workspace: Workspace, input: CheckInput): Promise<CheckReport> {
  const expectations = readExpectations(workspace.repository);
  if (expectations.length === 0) {
    throw new CtxkitError('not_found', `There are no expectations in ${EXPECTATIONS_FILE}, so nothing was checked.`, {
      code: 'NO_EXPECTATIONS',
      hint: 'Save one from the Playground or from a receipt in `ctxkit dashboard`, or write the file by hand.',
    });
  }
  const current = await workspace.memory();
  requireSound(current);
  const results: ExpectationResult[] = [];
  const warnings = describeProblems(current);
  const version = (await ifApplied(workspace, current, input)) ?? asItIs(current);
  await inSlices(version, expectations, (memory, expectation) => {
    const result = judge(memory, expectation);
    results.push(result);
    if (result.passed) warnings.push(...idleLines(memory, underPresentKeys(memory, expectation)));
  });
  const passed = results.filter((result) => result.passed).length;
  const counts = { passed, failed: results.length - passed };
  return { path: EXPECTATIONS_FILE, proposal: input.proposal ?? null, ...counts, results, warnings };
}
