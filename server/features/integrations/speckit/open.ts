import type { Memory } from '#memory/catalog/refresh';
import type { Problem } from '#memory/sources/source';
import type { CtxText, Entry } from '#memory/writer/ctx-text';
import { readCtxFile, readTarget, type Target } from '#memory/writer/target';
import { CtxkitError, toCtxkitError } from '#platform/errors';
import { childOf, folderOf, nameOf } from '#platform/repo-path';
import { redact } from '#platform/secrets';
import type { Diagnostic } from '#shared/diagnostics';
import { parseOrigin, type DocumentKind, type DocumentSummary, type PassageKind } from '#shared/speckit';
import { baselineTarget, parseBaseline, type Base } from './baseline';
import type { Reading } from './passage';
import { exists, isBarred, kindOf, type Project } from './project';
import { readDocument } from './read/document';

/** The three sides of one document, as they are on disk. */
export interface Sides {
  kind: DocumentKind;
  spec: Target;
  reading: Reading;
  ctx: { target: Target; file: CtxText };
  /** The entries that came from the document, by the id in their origin. */
  entries: Map<string, Entry>;
  baseline: Target;
  bases: Base[];
}

function requireRules(path: string, kind: DocumentKind, { passages, problems }: Reading): void {
  const error = problems.find(({ severity }) => severity === 'error');
  if (error) throw new CtxkitError('invalid', `${path}:${error.line}: ${redact(error.message)}.`, { code: error.code });
  if (kind === 'spec' || passages.length > 0) return;
  const isTemplate = problems.some(({ code }) => code === 'UNFILLED_TEMPLATE');
  throw new CtxkitError('invalid', `${path} ${isTemplate ? 'is still the unfilled template' : 'has no principles'}.`, {
    code: isTemplate ? 'UNFILLED_TEMPLATE' : 'NO_PRINCIPLES',
    hint: 'Write the constitution with /speckit.constitution, then import it.',
  });
}

function openSides(memory: Memory, path: string): Sides {
  const { repository } = memory;
  const [spec, baseline] = [readTarget(repository, path), baselineTarget(repository, path)];
  const synced = parseBaseline(baseline);
  const kind = synced?.kind ?? kindOf(memory, path, spec.text);
  const ctxPath = childOf(kind === 'constitution' ? '' : folderOf(path), '.ctx');
  if (isBarred(memory, ctxPath))
    throw new CtxkitError('forbidden', `${ctxPath} is under ignore.never_read, so it is not written.`);
  const ctx = readCtxFile(repository, ctxPath);
  const linked = ctx.file.entries.flatMap((entry) => {
    const origin = parseOrigin(entry.fields.origin);
    return origin ? [{ ...origin, entry }] : [];
  });
  // A feature's folder takes its `.ctx` along when it is renamed.
  const former = linked.find((other) => nameOf(other.path) === nameOf(path) && !exists(memory, other.path))?.path;
  const own = linked.filter((other) => other.path === path || (spec.bytes && !synced && other.path === former));
  if (!spec.bytes && kind === 'constitution' && own.length > 0) {
    throw new CtxkitError('not_found', `${path} does not exist. Its principles stay in ${ctxPath}.`, {
      code: 'NO_CONSTITUTION',
    });
  }
  const reading = readDocument(path, kind, spec.text);
  if (spec.bytes) requireRules(path, kind, reading);
  // More likely a slip, or a form that is not recognised, than the end of the whole feature.
  if (spec.bytes && reading.passages.length === 0 && own.length > 0) {
    throw new CtxkitError('invalid', `${path} has no requirements left. Its entries stay in ${ctxPath}.`, {
      code: 'NO_REQUIREMENTS',
      hint: 'To remove them all, delete the spec and sync.',
    });
  }
  const inherited = synced || !former ? null : parseBaseline(baselineTarget(repository, former));
  return {
    kind,
    spec,
    reading,
    ctx,
    // A copy that keeps both sides of a conflict has the same origin, and comes after the entry that is synced.
    entries: new Map(
      own.filter((one) => own.find(({ id }) => id === one.id) === one).map(({ id, entry }) => [id, entry]),
    ),
    baseline,
    bases: own.length === 0 && !(ctx.target.bytes && spec.bytes) ? [] : ((synced ?? inherited)?.passages ?? []),
  };
}

export function summaryOf({ kind, spec, ctx, reading }: Sides): DocumentSummary {
  const count = (wanted: PassageKind): number => reading.passages.filter((passage) => passage.kind === wanted).length;
  return {
    path: spec.path,
    kind,
    ctx_path: ctx.file.path,
    counts: { principle: count('principle'), requirement: count('requirement'), clarification: count('clarification') },
  };
}

function problemsIn({ spec, reading }: Sides): Problem[] {
  const message = 'has no requirements; each needs an id, as in "- **FR-001**: …"';
  const isEmpty = spec.bytes && reading.passages.length + reading.problems.length === 0;
  return isEmpty ? [{ severity: 'warning', code: 'NO_REQUIREMENTS', line: 1, message }] : reading.problems;
}

function diagnosticOf(path: string, { code, message, hint }: CtxkitError): Diagnostic {
  const own = message.startsWith(path) ? /^(?::(\d+):)? (.*)/s.exec(message.slice(path.length)) : null;
  // Spec-kit starts every project with the template, and its specs are of use without it.
  const severity = code === 'UNFILLED_TEMPLATE' ? 'warning' : 'error';
  return { severity, code, path, line: Number(own?.[1] ?? 1), message: `${own?.[2] ?? message} ${hint ?? ''}`.trim() };
}

/** Runs `work` on each document. One that fails is reported, and does not stop the others. */
export function eachDocument<Result>(
  memory: Memory,
  project: Project,
  work: (sides: Sides) => Result,
): { documents: Result[]; problems: Diagnostic[]; failures: CtxkitError[] } {
  const problems = [...project.problems];
  const failures: CtxkitError[] = [];
  const documents = project.paths.flatMap((path) => {
    try {
      const sides = openSides(memory, path);
      problems.push(...problemsIn(sides).map((problem) => ({ ...problem, path })));
      const result = work(sides);
      return sides.spec.bytes || sides.entries.size > 0 ? [result] : [];
    } catch (thrown) {
      const error = toCtxkitError(thrown);
      if (error.kind === 'internal') throw error;
      failures.push(error);
      problems.push(diagnosticOf(path, error));
      return [];
    }
  });
  return { documents, problems, failures };
}
