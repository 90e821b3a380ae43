import { execFileSync } from 'node:child_process';
import type { Checkout } from '#testing/checkout';

export const FACTS_IN_SOURCE = 20;
const FILES_IN_FOLDER = 8;
const VOCABULARY = 20_000;
const COMMITS = 300;

/** Made-up words, the same on every run. As in real text, a few are everywhere and most are rare. */
export class Prose {
  private drawn = 0;

  /** From 0 to 1. */
  next(): number {
    return ((++this.drawn) ** 2 * Math.SQRT2) % 1;
  }

  words(count: number, separator = ' '): string {
    const spell = (rank: number): string =>
      Array.from(String(rank + 100))
        .map((digit, place) => `${'bdfgkmnprt'[Number(digit)]}${'oau'[(rank + place) % 3]}`)
        .join('');
    return Array.from({ length: count }, () => spell(Math.floor(VOCABULARY ** this.next()))).join(separator);
  }
}

function ctxOf(prose: Prose, files: string[], verifiedAt: string): string {
  const entries = <Entry>(count: number, make: (index: number) => Entry) =>
    Array.from({ length: count }, (_, index) => ({ ...make(index), verified_at: verifiedAt }));
  const memory = {
    summary: prose.words(24),
    commands: { test: `npm test -- ${prose.words(1)}` },
    key_files: entries(files.length, (index) => ({ path: files[index], why: prose.words(14), tags: [prose.words(1)] })),
    contracts: entries(2, (index) => ({
      name: `rule-${index}`,
      scope: { paths: [files[index]] },
      content: prose.words(36),
    })),
    decisions: entries(4, (index) => ({ id: `D${index}`, title: prose.words(5), rationale: prose.words(24) })),
    gotchas: entries(4, () => ({ text: prose.words(18) })),
  };
  return JSON.stringify(memory, null, 2);
}

/** Fills a checkout with a `.ctx` in each of `count` folders, up to six deep, and a history. Returns its code files. */
export function makeMonorepo(repo: Checkout, count: number, prose: Prose): string[] {
  const folders = [''];
  for (let index = 1; index < count; index++) folders.push(`${folders[(index - 1) >> 2]}${prose.words(1)}${index}/`);
  const names = folders.map(() => Array.from({ length: FILES_IN_FOLDER }, (_, n) => `${prose.words(1)}-${n}.ts`));
  const files = folders.flatMap((folder, index) => names[index].map((name) => `${folder}${name}`));

  const start = Math.floor(Date.now() / 1000) - (COMMITS + 1) * 3600;
  const data = (text: string): string => `data ${text.length}\n${text}\n`;
  const commit = (subject: string, hour: number, paths: string[]): string =>
    `commit refs/heads/main\ncommitter Bench <bench@example.invalid> ${start + hour * 3600} +0000\n${data(subject)}` +
    paths.map((path) => `M 644 inline ${path}\n${data(`export const version = ${hour};`)}`).join('');
  const edits = Array.from({ length: COMMITS }, (_, hour) =>
    commit(prose.words(5), hour + 1, [files[Math.floor(prose.next() * files.length)]]),
  );
  repo.git('init', '--quiet', '--initial-branch=main');
  repo.git('config', 'gc.auto', '0');
  const input = [commit('Start', 0, files), ...edits].join('');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.root, env: repo.env, input });
  repo.git('reset', '--quiet', '--hard');

  const head = repo.git('rev-parse', '--short=10', 'HEAD');
  const sources = folders.map((folder, index) => [`${folder}.ctx`, ctxOf(prose, names[index], head)]);
  repo.commit('Add memory', Object.fromEntries(sources));
  return files;
}
