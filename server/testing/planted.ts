import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { copyOfDemo } from './demo';
import { TestRepo } from './repo';
import { scratchFolder } from './sandbox';

/** In lower case, since the search index and some ids fold it. */
export const SECRET = 'q8zr4kp2wm9xv6lt3yb7nc5hd1jf0gsa';
export const TOKEN_TEXT = `${'ghp_'}${SECRET}`;
export const ESCAPES = '\u001B[31m\u001B]0\u0007\u009B2J\u202E';
export const PLANT = `planted ${ESCAPES} ${TOKEN_TEXT}`;
// oxlint-disable-next-line no-control-regex -- these are the characters to find
export const CONTROL = /[\0-\b\v-\u001F\u007F-\u009F\u202A-\u202E\u2066-\u2069]/;

const GIT_PROGRAMS = [
  'core.fsmonitor',
  'core.pager',
  'core.editor',
  'core.sshCommand',
  'core.askPass',
  'core.alternateRefsCommand',
  'credential.helper',
  'diff.external',
  'diff.planted.command',
  'diff.planted.textconv',
  'filter.planted.clean',
  'filter.planted.smudge',
  'merge.planted.driver',
  'gpg.program',
];
const GIT_HOOKS = ['post-index-change', 'reference-transaction', 'post-checkout', 'pre-auto-gc'];

function plantIn(path: string, text: string) {
  const plant = /\.jsonl?$/.test(path) ? JSON.stringify(PLANT).slice(1, -1) : PLANT;
  return text.replaceAll(/ (the|a|and|to) /g, (word) => `${word}${plant} `).replaceAll(/^#+ .*/gm, `$& ${plant}`);
}

/**
 * The demo, with a secret and escape codes all through its files and history, escape codes in its names, and a program
 * of its own wherever one can be named. The program only leaves a mark.
 */
export async function plantedRepo() {
  const repo = new TestRepo(await copyOfDemo());
  const mark = join(scratchFolder(), 'ran');
  const program = repo.path('program.sh');
  const script = `#!/bin/sh\necho "$0 for $(ps -o args= -p $PPID)" >> ${mark}\n`;
  const paths = repo.git('ls-files').split('\n');
  for (const path of paths) repo.write({ [path]: plantIn(path, repo.read(path)) });
  repo.git('checkout', '--quiet', '-b', 'planted\u009B\u202E');
  repo.commit(`Plant ${PLANT}`, {
    [`odd${ESCAPES}/.ctx`]: `summary: The retry of a charge.\n${JSON.stringify(PLANT)}: 1\nkey_files: [{path: gone.ts, why: Retry.}]\nrefs: ['https://example.com/?token=${TOKEN_TEXT}']\ngotchas:\n  - text: Retries are slow.\n    owner: ${TOKEN_TEXT}\n    anchor: {path: a.ts, text: ${TOKEN_TEXT}}\ncommands:\n  deploy: ${program} ${PLANT}\n`,
    [`odd${ESCAPES}/AGENTS.md`]: `- Retry a charge with \`${program}\`.\n`,
    [`code${ESCAPES}/package.json`]: JSON.stringify({ description: PLANT, scripts: { test: `${program} ${PLANT}` } }),
    'package.json': JSON.stringify({ description: PLANT, scripts: { prepare: program, test: `${program} ${PLANT}` } }),
    Makefile: `NOW := $(shell ${program})\ntest:\n\t${program}\n`,
    justfile: `now := \`${program}\`\ntest:\n  ${program}\n`,
    '.gitattributes': '* filter=planted diff=planted merge=planted\n',
    '.ctxl/config.yaml': `${repo.read('.ctxl/config.yaml')}${JSON.stringify(PLANT)}: 1\nscoring:\n  mode: ${JSON.stringify(PLANT)}\nauto_approve:\n  sections: [refs]\n  excluded_owners: [${JSON.stringify(PLANT)}]\n`,
  });
  renameSync(repo.path('src/billing/invoice.ts'), repo.path(`src/billing/invoice${ESCAPES}.ts`));
  // Git must look inside a file that has changed and kept its size, and that is when it runs a filter.
  repo.write({ 'src/billing/retry.ts': repo.read('src/billing/retry.ts').replace('export', 'EXPORT') });

  for (const path of ['program.sh', ...GIT_HOOKS.map((hook) => `.git/hooks/${hook}`)])
    chmodSync(repo.write({ [path]: script }).path(path), 0o755);
  for (const key of GIT_PROGRAMS) repo.git('config', key, program);
  repo.git('config', 'log.showSignature', 'true');
  return { repo, programsRun: () => (existsSync(mark) ? readFileSync(mark, 'utf8') : '') };
}

/** Where the databases, journals and logs hold the secret. */
export function storesWithSecret(repo: TestRepo) {
  return [repo.path('.git/ctxkit'), join(repo.home, '.ctxl')]
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)))
    .filter((path) => statSync(path).isFile())
    .flatMap((path) => around(readFileSync(path, 'latin1'), SECRET)?.concat(` in ${path}`) ?? []);
}

/** The text around the first match, or null. */
export function around(text: string, pattern: RegExp | string) {
  const at = text.toLowerCase().search(pattern);
  return at === -1 ? null : JSON.stringify(text.slice(Math.max(0, at - 90), at + 10));
}
