import { snapshotsOf } from '#memory/ledger/history';
import { archiveFoldersOf } from '#memory/sources/ctx/archive';
import type { Workspace } from '#memory/workspace';
import { historyOf } from '#memory/writer/archive';
import { diffCtx, parseRedacted } from '#memory/writer/ctx-text';
import { withoutSecrets } from '#memory/writer/fields';
import { pathsIn } from '#memory/writer/former-paths';
import { isRuleText } from '#memory/writer/rules/rule-text';
import { readTarget } from '#memory/writer/target';
import { CtxkitError } from '#platform/errors';
import { git } from '#platform/git';
import { redact, REDACTED } from '#platform/secrets';
import { withoutByteOrderMark } from '#platform/text';
import type { CompareQuery, Comparison, RevertInput, Revision, RevisionContent, RevisionQuery } from '#shared/history';
import type { Proposed } from '#shared/proposals';
import { settle } from '../conflicts/sync';
import { changesTowards, rewriteTowards } from '../proposals/from-text';
import { submit, viewOf } from '../proposals/submit';
import { pathWithHistory } from './timeline';

/** A file on each side of one step in its past. */
interface Step extends Pick<RevisionContent, 'revision' | 'source'> {
  before: string;
  after: string;
  /** A commit that brought later revisions too, so that `after` is the file at the last of them. */
  sharedCommit?: string;
}

async function stepInGit({ repository }: Workspace, paths: string[], commit: string): Promise<Step | null> {
  const read = (name: string): Promise<string | null> =>
    Promise.any(paths.map((path) => git(repository.root, ['cat-file', 'blob', `${name}:${path}`]))).then(
      (text) => redact(withoutByteOrderMark(text)),
      () => null,
    );
  const [before, after] = await Promise.all([read(`${commit}^`), read(commit)]);
  return after === null ? null : { revision: null, source: 'git', before: before ?? '', after };
}

/** An entry that ctxl wrote has no id of its own, so it is found by its time. */
async function firstCommitWith(
  { repository }: Workspace,
  paths: string[],
  { id, timestamp }: Revision,
): Promise<string | undefined> {
  const options = [
    '--format=%H',
    '--reverse',
    '--no-textconv',
    '--no-ext-diff',
    '--no-patch',
    '--diff-merges=separate',
  ];
  for (const mark of repository.git ? [id, timestamp].filter(Boolean) : []) {
    const search = ['log', ...options, `-S${mark}`, '--', ...paths, ...paths.flatMap(archiveFoldersOf)];
    const printed = await git(repository.root, search, { env: { GIT_LITERAL_PATHSPECS: '1' } }).catch(() => '');
    if (printed !== '') return printed.split('\n')[0];
  }
  return undefined;
}

async function stepOf(workspace: Workspace, paths: string[], revision: Revision, all: Revision[]): Promise<Step> {
  const { ledger, repository } = workspace;
  const { id, ctx_path: path, version } = revision;
  const snapshots = snapshotsOf(ledger, id).filter(({ ctx_path }) => paths.includes(ctx_path));
  const snapshot = snapshots.find(({ worktree }) => worktree === repository.root) ?? snapshots[0];
  if (snapshot) return { revision, source: 'ledger', before: snapshot.text_before, after: snapshot.text_after };
  const commit = await firstCommitWith(workspace, paths, revision);
  const step = commit ? await stepInGit(workspace, paths, commit) : null;
  if (step) {
    const next = all[all.indexOf(revision) - 1];
    const isShared = next !== undefined && (await firstCommitWith(workspace, paths, next)) === commit;
    return { ...step, revision, ...(isShared && { sharedCommit: commit }) };
  }
  throw new CtxkitError('not_found', `Neither the ledger nor git holds revision ${version} of ${path}.`, {
    hint: 'A shallow clone may lack its commit.',
  });
}

async function findStep(workspace: Workspace, path: string, name: string): Promise<Step> {
  const revisions = historyOf(workspace.ledger, workspace.repository, path);
  const paths = pathsIn(workspace.repository)(path);
  const oldest = revisions.at(-1);
  if (name === 'current' || (name === '0' && !oldest)) {
    const text = redact(readTarget(workspace.repository, path).text);
    return { revision: null, source: 'file', before: text, after: text };
  }
  if (name === '0' && oldest) {
    const { source, before } = await stepOf(workspace, paths, oldest, revisions);
    return { revision: null, source, before: '', after: before };
  }
  const [revision, ...namesakes] = revisions.filter(({ id, version }) => id === name || String(version) === name);
  if (revision && namesakes.length > 0) {
    throw new CtxkitError('invalid', `Several branches wrote a revision ${name} of ${path}.`, {
      hint: `Name one by its id: ${[revision, ...namesakes].map(({ id }) => id).join(', ')}.`,
    });
  }
  if (revision) return stepOf(workspace, paths, revision, revisions);
  const step = /^([0-9a-f]{7,64}|HEAD)([~^]\d*)*$/.test(name) ? await stepInGit(workspace, paths, name) : null;
  if (step) return step;
  throw new CtxkitError('not_found', `${path} has no revision ${name}.`, {
    hint: `\`ctxkit history ${path}\` lists them.`,
  });
}

/** For the file as it was at one revision, which a later revision's text must not stand in for. */
async function findExactStep(workspace: Workspace, path: string, name: string): Promise<Step> {
  const step = await findStep(workspace, path, name);
  if (step.sharedCommit === undefined) return step;
  const commit = step.sharedCommit.slice(0, 12);
  throw new CtxkitError(
    'not_found',
    `Revision ${name} of ${path} was committed together with later ones, so its own text is not here.`,
    {
      code: 'REVISION_NOT_KEPT',
      hint: `Name the commit instead: ${commit}^ is the file before them, and ${commit} the file after them.`,
    },
  );
}

export async function showRevision(workspace: Workspace, query: RevisionQuery): Promise<RevisionContent> {
  await settle(workspace);
  const path = await pathWithHistory(workspace, query.path);
  const { revision, source, after } = await findExactStep(workspace, path, query.revision);
  return { ctx_path: path, revision: withoutSecrets(revision), content: after, source };
}

export async function compareRevisions(
  workspace: Workspace,
  { path: written, from, to }: CompareQuery,
): Promise<Comparison> {
  await settle(workspace);
  const path = await pathWithHistory(workspace, written);
  const step = await (from === undefined ? findStep : findExactStep)(workspace, path, to);
  const before = from === undefined ? step.before : (await findExactStep(workspace, path, from)).after;
  return { ctx_path: path, diff: diffCtx(path, before, step.after) };
}

/** Proposes giving the file the entries that it had at a revision. */
export async function revert(workspace: Workspace, input: RevertInput): Promise<Proposed> {
  await settle(workspace);
  const path = await pathWithHistory(workspace, input.path);
  const { revision, before, after } = await findExactStep(workspace, path, input.revision);
  const content = input.before ? before : after;
  const view = await viewOf(workspace, path, input.session);
  const { file } = view;
  if (file.path !== path)
    throw new CtxkitError('invalid', `${path} is generated from ${file.path}.`, {
      code: 'GENERATED',
      hint: 'Revert that instead.',
    });
  const draft = isRuleText(file)
    ? rewriteTowards(file, content)
    : changesTowards(file, parseRedacted(`${path} at ${input.revision}`, content));
  const secretsIn = (fields: unknown): number => JSON.stringify(fields).split(REDACTED).length;
  if (draft.changes.some(({ before, after }) => secretsIn(after) > secretsIn(isRuleText(file) ? before : null)))
    draft.notes.push(`A secret in that revision comes back as ${REDACTED}.`);
  return submit(workspace, view, draft, {
    ...input,
    title: `Revert to ${input.before ? 'before ' : ''}revision ${revision?.version ?? input.revision}`,
    reverts_to: revision?.id ?? input.revision,
  });
}
