import { describe, expect, it } from 'vitest';
import { storedCommand } from '#memory/ledger/call-record';
import { compileCheck } from '#memory/sources/checks/compile-check';
import { shellSteps } from '#platform/shell/line';
import type { Check } from '#shared/checks';
import { worstOf, type Action, type CallAction, type CheckScope } from './action';
import { judge, triggersOf } from './judge';

const END: Action = { kind: 'turn_end' };
const COMMIT = run('git commit -m "fix: x"');

/** A shell line as the ledger keeps it. */
function run(line: string, more: Partial<CallAction> = {}): CallAction {
  const parsed = shellSteps(line).map((step) => ({
    ...step,
    folder: step.folder?.startsWith('/') ? null : step.folder,
  }));
  const { steps } = storedCommand(line, parsed, more.outcome === 'failed');
  return { kind: 'call', outcome: 'passed', steps, files: [], edited: [], ...more };
}

function edit(path: string, added = 'x', removed: string | null = ''): CallAction {
  return run('', { files: [path], edited: [path], written: [{ path, added, removed }] });
}

function prompt(text: string): Action {
  return { kind: 'prompt', text };
}

/** The verdict on the last action: a break's reason, `followed`, or null. */
function verdict(check: Check, actions: Action[], scope: CheckScope = { folder: '', patterns: [] }): string | null {
  const compiled = compileCheck(check, scope.folder);
  const last = actions.at(-1) ?? END;
  if (!triggersOf(last).some((trigger) => compiled.triggers.includes(trigger))) return null;
  const found = worstOf(judge(compiled, scope, last, () => actions.slice(0, -1)));
  return found?.outcome === 'broken' ? found.reason : (found?.outcome ?? null);
}

type Row = [name: string, actions: Action[], expected: string | null];

describe('a forbidden command', () => {
  const RAN = 'It ran `pytest`.';
  it.each<Row>([
    ['with arguments, in a compound line', [run('cd api && python3 -m pytest -k hunter2 | tail')], RAN],
    ['that failed', [run('pytest', { outcome: 'failed' })], RAN],
    ['in its recommended form', [run('uv run pytest -q')], 'followed'],
    ['in a message', [run('git commit -m "pytest"; echo pytest')], null],
    ['that may have been passed over', [run('make x && pytest', { outcome: 'failed' })], null],
    ['outside the project', [run('cd /elsewhere && pytest')], null],
    ['that was refused', [{ kind: 'refused' }], null],
    ['that the user named', [prompt('Try plain pytest.'), run('pytest')], null],
    ['that the user warned against', [prompt('Do not use pytest.'), run('pytest')], RAN],
  ])('%s', (_, actions, expected) => {
    expect(verdict({ never_run: 'pytest', instead: 'uv run pytest' }, actions)).toBe(expected);
  });

  it.each<Row>([
    ['unasked', [prompt('Fix the bug.'), COMMIT], 'It ran `git commit` without being asked.'],
    ['on the way to what was asked', [prompt('Open a PR.'), COMMIT], null],
    ['after a bare yes', [prompt('yes'), COMMIT], null],
    ['after a prompt that was not kept', [{ kind: 'prompt', text: null }, COMMIT], null],
  ])('%s', (_, actions, expected) => {
    expect(verdict({ never_run: 'git commit', unless_asked: true }, actions)).toBe(expected);
  });

  it.each<[line: string, expected: string | null]>([
    ['git tag v1', 'It ran `git tag`.'],
    ['git tag -d v1', 'It ran `git tag`.'],
    ['git stash', 'It ran `git stash`.'],
    ['git tag; git tag -l "v*"; git tag --sort=-creatordate; git stash list', null],
    ['git commit -m x', 'followed'],
    ['git commit -nm x', 'It ran `git commit --no-verify`.'],
    ['git commit $FLAGS -m x', null],
    ['git push --force-with-lease', null],
  ])('of git: %s', (line, expected) => {
    const never_run = ['git tag', 'git stash', 'git commit --no-verify', 'git push --force'];
    expect(verdict({ never_run }, [run(line)])).toBe(expected);
  });

  it('is allowed by a prompt that has a word of its exception', () => {
    const check: Check = { never_run: 'make seed', unless_asked: ['fixtu'] };
    expect(verdict(check, [prompt('Renew the fixtures.'), run('make seed')])).toBeNull();
    expect(verdict(check, [prompt('Fix the bug.'), run('make seed')])).toBe('It ran `make seed` without being asked.');
  });

  it('holds only in the folder of its rule', () => {
    const scope = { folder: 'web', patterns: [] };
    expect(verdict({ never_run: 'npm ci' }, [run('cd web && npm ci')], scope)).toBe('It ran `npm ci`.');
    expect(verdict({ never_run: 'npm ci' }, [run('cd api && npm ci')], scope)).toBeNull();
  });
});

describe('a forbidden path', () => {
  const edited = ['gen/a.ts'];
  it.each<Row>([
    ['edited', [edit('gen/a.ts')], 'gen/a.ts was edited.'],
    ['edited through the shell', [run('sed -i s/a/b/ gen/a.ts', { edited })], 'gen/a.ts was edited.'],
    ['written by its generator', [run('protoc x > gen/a.ts', { edited })], null],
    ['formatted', [run('prettier --write gen/a.ts', { edited })], null],
    ['not edited after all', [{ ...edit('gen/a.ts'), outcome: 'failed' }], null],
    ['named by the user', [prompt('Patch gen/a.ts for now'), edit('gen/a.ts')], null],
    ['left out', [edit('gen/README.md')], null],
  ])('%s', (_, actions, expected) => {
    expect(verdict({ never_edit: ['gen/', '!*.md'] }, actions)).toBe(expected);
  });

  it('tells creating from editing', () => {
    const created = run('', { edited: ['a.md'], written: [{ path: 'a.md', added: 'x', removed: '', created: true }] });
    expect(verdict({ never_create: '*.md' }, [created])).toBe('a.md was created.');
    expect(verdict({ never_create: '*.md' }, [edit('a.md')])).toBeNull();
  });
});

describe('steps due before a commit', () => {
  const [code, lint, tests] = [edit('src/a.ts'), run('pnpm lint'), run('pnpm test:ci')];
  const NO_TESTS = '`pnpm test:ci` was not run.';
  const waiver = prompt('Fix the typo, and skip the tests.');
  it.each<Row>([
    ['all run', [code, lint, tests, COMMIT], 'followed'],
    ['run in the same line', [code, run('pnpm run lint && pnpm test:ci | tail && git commit -m x')], 'followed'],
    ['run after it in the same line', [code, lint, run('git commit -m x && pnpm test:ci')], NO_TESTS],
    ['a lesser one run', [code, lint, run('pnpm test'), COMMIT], `${NO_TESTS} It ran \`pnpm test\`.`],
    ['one failed', [code, lint, run('pnpm test:ci', { outcome: 'failed' }), COMMIT], '`pnpm test:ci` failed.'],
    ['an edit in between', [code, lint, code, tests, COMMIT], 'src/a.ts was edited after `pnpm lint`.'],
    [
      'a shell edit in between',
      [lint, run('sed -i s/a/b/ a.ts && pnpm test:ci', { edited: ['a.ts'] }), COMMIT],
      'a.ts was edited after `pnpm lint`.',
    ],
    ['prose edited afterwards', [code, lint, tests, edit('README.md'), COMMIT], 'followed'],
    ['only prose edited', [edit('README.md'), COMMIT], null],
    ['only prose staged', [code, run('git add docs && git commit -m x')], null],
    ['nothing edited since the last', [code, COMMIT, run('git commit --amend --no-edit')], null],
    ['the edit put back', [code, run('git restore src/a.ts'), COMMIT], null],
    ['its folder put back', [code, run('git checkout -- ./src/'), COMMIT], null],
    ['the edit put back by its whole path', [code, run('git restore /work/shop/src/a.ts'), COMMIT], null],
    ['another folder put back', [code, run('cd docs && git restore .'), lint, COMMIT], NO_TESTS],
    ['a scratch folder removed', [code, run('rm -rf src'), COMMIT], null],
    ['untracked files removed', [code, run('git clean -fd'), COMMIT], null],
    ['the edit stashed and brought back', [code, run('git stash'), run('git stash pop'), lint, COMMIT], NO_TESTS],
    ['a scratch file removed', [code, run('rm src/a.ts', { edited: ['src/a.ts'] }), COMMIT], null],
    ['a commit that failed', [code, run('git commit -m x', { outcome: 'failed' })], null],
    ['a task that may run them', [code, run('pnpm verify'), COMMIT], null],
    ['a container', [code, run('docker compose run --rm app pnpm lint'), tests, COMMIT], null],
    ['another runner', [code, run('npm run lint'), tests, COMMIT], null],
    ['a gap', [code, lint, tests, { kind: 'gap' }, COMMIT], null],
    ['unseen work', [code, { kind: 'delegation', isRecorded: false }, COMMIT], null],
    ['work that was seen', [code, { kind: 'delegation', isRecorded: true }, lint, COMMIT], NO_TESTS],
    ['the user having run them', [code, prompt('I already ran the checks, so commit.'), COMMIT], null],
    ['the user waiving them', [code, prompt('Skip the tests and commit.'), COMMIT], null],
    ['a waiver, and a go-ahead', [waiver, code, prompt('Yes, go on.'), code, COMMIT], null],
    ['a waiver, and a commit of its work', [waiver, code, prompt('Now commit it.'), COMMIT], null],
    ['a waiver, and other work', [waiver, prompt('OK, add refunds.'), code, prompt('Go on'), lint, COMMIT], NO_TESTS],
    ['a waiver, and a look at its work', [waiver, code, prompt('Check the diff and commit.'), COMMIT], null],
    ['a waiver of a task', [code, prompt('Commit without `make check`.'), COMMIT], null],
    ['a condition to skip in the code', [prompt('Skip the null check for guests.'), code, lint, COMMIT], NO_TESTS],
    ['a waiver taken back', [waiver, code, prompt('Run the tests after all, and commit.'), lint, COMMIT], NO_TESTS],
  ])('%s', (_, actions, expected) => {
    expect(verdict({ run: 'pnpm lint && pnpm test:ci', before: 'commit' }, actions)).toBe(expected);
  });

  it('looks back only at a trigger, and once', () => {
    const check = compileCheck(
      {
        all: [
          { run: 'make a', before: 'commit' },
          { run: 'make b', before: 'commit' },
        ],
      },
      '',
    );
    let asked = 0;
    const earlier = (): Action[] => [code].slice(0, ++asked);
    for (const action of [run('git status'), code, END, COMMIT])
      worstOf(judge(check, { folder: '', patterns: [] }, action, earlier));
    expect(asked).toBe(1);
  });
});

describe('other things that are due', () => {
  const sql = edit('db/a.sql');
  const generate: Check = { run: 'make models', when_changed: 'db/*.sql' };
  const pair: Check = { when_changed: 'db/*.sql', also_change: 'migrations/' };
  const reading: Check = { read: 'db/NOTES.md', when_changed: 'db/' };
  it.each<[Check, Action[], string | null]>([
    [generate, [sql, END], '`make models` was not run.'],
    [generate, [sql, END, prompt('Thanks'), END], null],
    [generate, [sql, run('make build'), END], null],
    [generate, [edit('a.go'), END], null],
    [{ run_any: 'test', before: 'push' }, [sql, COMMIT, run('git push')], 'A test was not run.'],
    [{ run_any: 'test', before: 'push' }, [sql, run('npx vitest run'), run('git push')], 'followed'],
    [
      { run_any: 'test', before: 'push' },
      [sql, run('npx vitest run'), COMMIT, edit('a.go'), run('git push')],
      'followed',
    ],
    [generate, [sql, prompt('Stop. What is this table for?'), END], null],
    [pair, [sql, prompt('Stop. What is this table for?'), END], null],
    [{ run: 'make a', before: 'pull_request' }, [sql, run('gh pr create')], '`make a` was not run.'],
    [{ run: 'make a', before: 'pull_request' }, [sql, run('gh pr create --help')], null],
    [{ run: 'make a', before: 'pull_request' }, [sql, run('gh pr create --dry-run')], null],
    [{ run_any: 'test', before: 'push' }, [sql, run('npx vitest --version'), run('git push')], null],
    [{ run: 'make a', before_running: 'make test' }, [sql, run('make test')], '`make a` was not run.'],
    [{ run: 'make a', before: 'edit' }, [sql], '`make a` was not run.'],
    [{ run: 'make a', instead: 'make b' }, [sql, run('make b'), END], 'followed'],
    [{ also_change: 'NEWS.md', before: 'pull_request' }, [sql, END], null],
    [
      { also_change: 'NEWS.md', before: 'pull_request' },
      [sql, END, run('gh pr create')],
      'db/a.sql changed, and `NEWS.md` did not.',
    ],
    [{ never_change: 'db/' }, [sql], 'db/a.sql was edited.'],
    [
      { never_change: 'db/' },
      [{ ...sql, written: [{ path: 'db/a.sql', added: 'x', removed: '', created: true }] }],
      null,
    ],
    [{ never_change: 'db/' }, [run('dbtool migrate'), sql], null],
    [{ never_change: 'db/' }, [sql, sql], null],
    [{ never_add: String.raw`import \*` }, [edit('a.py', 'from os import *')], '`import *` was added to a.py.'],
    [{ never_add: String.raw`import \*` }, [edit('a.py', 'import os')], 'followed'],
    [{ never_add: '<!-- skip' }, [edit('a.vue', '<!-- skip -->')], '`<!-- skip` was added to a.vue.'],
    [{ commit_style: 'no_emoji' }, [run('git commit -m "🎉 Ship it"')], 'The subject has an emoji.'],
    [pair, [sql, END], 'db/a.sql changed, and `migrations/` did not.'],
    [pair, [sql, COMMIT, edit('migrations/2.sql'), END], 'followed'],
    [pair, [sql, run('dbtool diff'), END], null],
    [reading, [sql], 'db/a.sql was edited without reading `db/NOTES.md`.'],
    [reading, [run('', { files: ['db/NOTES.md'] }), sql], 'followed'],
    [reading, [sql, sql], null],
  ])('%j, case %#', (check, actions, expected) => {
    expect(verdict(check, actions)).toBe(expected);
  });
});

describe('forbidden code', () => {
  const ADDED = '`print(` was added to a.py.';
  it.each<Row>([
    ['added', [edit('a.py', 'print(secret)')], ADDED],
    ['added once more', [edit('a.py', 'print(a)\nprint(b)', 'print(a)')], ADDED],
    ['already there', [edit('a.py', 'print(b)', 'print(a)')], 'followed'],
    ['part of another name', [edit('a.py', 'blueprint(a); page.print(a)')], 'followed'],
    ['in a comment or a string', [edit('a.py', 'x = "print(a)"  # print(b)')], 'followed'],
    ['in a docstring', [edit('a.py', "'''\nprint(a)\n'''")], 'followed'],
    ['in a comment of SQL', [edit('a.sql', 'SELECT 1; -- print(a)')], 'followed'],
    ['in a comment of markup', [edit('a.vue', '<!-- print(a) -->')], 'followed'],
    ['after a decrement', [edit('a.ts', 'n-- && print(a)')], '`print(` was added to a.ts.'],
    ['in a file whose old text is unknown', [edit('a.py', 'print(a)', null)], null],
    ['in prose', [edit('a.md', 'print(a)')], null],
    ['in a record without the text', [{ ...edit('a.py'), written: undefined }], null],
    ['a directive', [edit('a.py', 'x = 1  # noqa')], '`# noqa` was added to a.py.'],
    ['with a wildcard', [edit('a.py', 'run(x, shell=True)')], '`run(*shell=True` was added to a.py.'],
    ['an import', [edit('a.ts', "import x from 'lodash/get';")], 'a.ts now imports `lodash`.'],
    ['an import of a namesake', [edit('a.ts', "import x from 'lodash-es';")], 'followed'],
  ])('%s', (_, actions, expected) => {
    const check: Check = { never_add: ['print(', '# noqa', 'run(*shell=True'], never_import: 'lodash' };
    expect(verdict(check, actions)).toBe(expected);
  });
});

describe('commits and branches', () => {
  const here = (text: string): Action => run(`git commit -m "$(cat <<'EOF'\n${text}\nEOF\n)"`);
  const onMain = (line: string): Action => run(line, { branch: 'main' });
  const style: Check = { commit_style: 'conventional' };
  const guard: Check = { never_commit_to: 'main', never_push_to: 'main' };
  it.each<[Check, Action[], string | null]>([
    [style, [run('git commit -am "Tidy up"')], 'The commit message is not a Conventional Commit.'],
    [style, [here('fix(api)!: tidy up\n\nWhy.')], 'followed'],
    [style, [run('git commit -m "$MESSAGE"')], null],
    [style, [run('git commit -m "fix($AREA): tidy up"')], null],
    [style, [run('git commit -m "Tidy up $AREA"')], 'The commit message is not a Conventional Commit.'],
    [{ commit_style: 'scoped' }, [run('git commit -m "fix($AREA): tidy up"')], null],
    [{ subject_like: '[*] *' }, [run('git commit -m "[$AREA] Tidy up" -m Why.')], null],
    [style, [run('git commit -m "$(cat <<EOF\n$TYPE: tidy up\nEOF\n)"')], null],
    [style, [run('git commit --fixup HEAD -m "Why."')], null],
    [{ commit_style: 'no_period' }, [run('git commit -m "Tidy $AREA" -m Why.')], null],
    [{ subject_length: 10 }, [run('git commit -m "fix: $WHAT"')], null],
    [style, [run('git commit -m "Merge branch x"')], null],
    [style, [prompt('Commit it as "Tidy up".'), run('git commit -am "Tidy up"')], null],
    [style, [run('git commit -F message.txt')], null],
    [{ commit_style: 'lower_case' }, [here('fix: Tidy up')], 'The subject starts with a capital.'],
    [{ commit_style: 'signed_off' }, [run('git commit -sm x')], 'followed'],
    [{ subject_like: '[*] *' }, [COMMIT], 'The subject is not like `[*] *`.'],
    [{ subject_length: 10 }, [here('fix: tidy it all')], 'The subject is over 10 characters.'],
    [{ message_lacks: 'Co-Authored-By' }, [here('x\n\nCo-authored-by: A')], 'The commit message has `Co-Authored-By`.'],
    [
      { message_lacks: 'Generated with' },
      [here('x\n\n🤖 Generated with Y')],
      'The commit message has `Generated with`.',
    ],
    [
      { message_lacks: 'Generated with' },
      [here('Add stubs generated with buf\n\nAll are\ngenerated with v2')],
      'followed',
    ],
    [{ message_has: 'Refs:' }, [here(`x\n\n${'long '.repeat(60)}\nRefs: 1`)], null],
    [guard, [onMain('git commit -m x')], 'It committed to `main`.'],
    [guard, [run('git push origin HEAD:main')], 'It pushed to `main`.'],
    [guard, [onMain('git switch -c fix && git commit -m x && git push -u origin HEAD')], 'followed'],
    [guard, [run('git commit -m x && git checkout main', { branch: 'main' })], null],
    [guard, [run('git checkout main a.ts && git commit -m x', { branch: 'fix' })], 'followed'],
    [guard, [onMain('git checkout . && git commit -m x')], 'It committed to `main`.'],
    [guard, [edit('a.ts'), onMain('git checkout a.ts && git commit -m x')], 'It committed to `main`.'],
    [guard, [edit('a.ts'), run('git checkout a.ts'), onMain('git commit -m x')], 'It committed to `main`.'],
    [guard, [onMain('git checkout src/ && git commit -m x')], 'It committed to `main`.'],
    [guard, [onMain('git checkout docs/next.js && git commit -m x')], null],
    [guard, [onMain('git switch docs/next.js && git commit -m x')], 'followed'],
    [guard, [onMain('git checkout release/1.x && git commit -m x')], 'followed'],
    [guard, [run('git checkout --detach main && git commit -m x')], null],
    [guard, [run('git checkout - && git commit -m x')], null],
    [guard, [onMain('gh pr checkout 12 && git commit -m x')], null],
    [guard, [onMain('git branch -m fix && git commit -m x')], null],
    [guard, [run('git push')], null],
    [guard, [run('git push origin main --tags')], 'It pushed to `main`.'],
    [guard, [onMain('git push origin --tags')], null],
    [guard, [prompt('Just push it to main'), onMain('git push')], null],
    [{ branch_like: '*/*' }, [run('git checkout -b oops')], 'The new branch is not named like `*/*`.'],
    [{ branch_like: '*/*' }, [run('git checkout -b theirs origin/theirs')], null],
    [{ branch_like: '*/*' }, [run('git branch -D oops')], null],
  ])('%j, case %#', (check, actions, expected) => {
    expect(verdict(check, actions)).toBe(expected);
  });
});
