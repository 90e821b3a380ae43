import { join, resolve } from 'node:path';
import { pathInRepository, type Repository } from '#memory/workspace/repository';
import { listOrEmpty, statOrNull } from '#platform/files';
import { childOf, folderOf, nameOf } from '#platform/repo-path';
import { shellSteps, type ShellStep } from '#platform/shell-line';

export interface ShellFiles {
  read: string[];
  edited: string[];
  /** Every path that an argument could mean. */
  mentioned: string[];
  /** It does nothing but show files. */
  onlyReads: boolean;
}

const READER = /^(cat|head|tail|sed|nl|less|more|bat|awk|grep|rg)$/;

function editsArguments({ words: [program = '', ...rest] }: ShellStep): boolean {
  const isInPlace = rest.some((word) => /^(-[nEpr]*i|--in-place)/.test(word));
  return nameOf(program) === 'tee' || (/^(sed|perl)$/.test(nameOf(program)) && isInPlace);
}

/** What a wildcard in a word's last name stands for. */
function expansionsOf(root: string, path: string): string[] {
  const name = nameOf(path);
  if (!/[*?]/.test(name)) return [path];
  const folder = folderOf(path);
  const [start = '', ...others] = name.split(/[*?]/);
  const end = others.at(-1) ?? '';
  const names = listOrEmpty(join(root, folder)).filter((each) => each.startsWith(start) && each.endsWith(end));
  return [path, ...names.map((each) => childOf(folder, each))];
}

/** The files that a shell line plainly reads or writes. Only those that exist count, since any word may look like one. */
export function shellFiles(repository: Repository, line: string, cwd: string): ShellFiles {
  const found: ShellFiles = { read: [], edited: [], mentioned: [], onlyReads: true };
  let folder = cwd;
  // A host may report the working folder from before or from after the line's own `cd`.
  const readings = (word: string): string[] =>
    [folder, cwd].flatMap((from) => pathInRepository(repository, word, from) || []);
  const existing = (words: string[]): string[] =>
    words.flatMap((word) => readings(word).find((path) => statOrNull(join(repository.root, path))?.isFile()) ?? []);

  for (const step of shellSteps(line)) {
    const [program = '', ...rest] = step.words;
    const meant = [...rest, ...step.inputs, ...step.outputs].flatMap(readings);
    found.mentioned = found.mentioned.concat(meant.flatMap((path) => expansionsOf(repository.root, path)));
    if (program === 'cd') {
      folder = resolve(repository.root, folder, rest[0] ?? '');
      continue;
    }
    const isEditor = editsArguments(step);
    const isReader = READER.test(nameOf(program)) && !isEditor;
    found.read.push(...existing([...(isReader ? rest : []), ...step.inputs]));
    found.edited.push(...existing([...(isEditor ? rest : []), ...step.outputs]));
    found.onlyReads &&= isReader;
  }
  return found;
}
