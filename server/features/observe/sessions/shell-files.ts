import { isAbsolute, join, resolve } from 'node:path';
import type { Written } from '#hosts/events';
import { patchOfStep } from '#hosts/tools';
import type { Project } from '#memory/workspace/project';
import { unique } from '#platform/collections';
import { listOrEmpty, statOrNull } from '#platform/files';
import { childOf, folderOf, nameOf } from '#platform/repo-path';
import { editOf, type Edit } from '#platform/shell/edits';
import type { ShellStep } from '#platform/shell/line';

export interface ShellFiles {
  read: string[];
  /** Written, created, moved or removed, so they need not exist. */
  edited: string[];
  /** What its patches put into files. */
  written: Written[];
  /** Every path that an argument could mean. */
  mentioned: string[];
  /** It does nothing but show files. */
  onlyReads: boolean;
}

const READER = /^(cat|head|tail|sed|nl|less|more|bat|awk|grep|rg)$/;
const MOVES_SHELL = /^(cd|pushd|popd)$/;
const UNEXPANDED = /[$`*?{]|^~|^[<>]\(/;
const HAS_EXTENSION = /[^/.]\.\w+$/;

/** The names in a folder that a name with `*` or `?` stands for. */
function namesLike(folder: string, pattern: string): string[] {
  const [start = '', ...others] = pattern.split(/[*?]/);
  const end = others.pop() ?? '';
  const fits = (name: string): boolean =>
    name.startsWith(start) && name.endsWith(end) && others.every((part) => name.includes(part));
  return listOrEmpty(folder).filter(fits);
}

/** Turns the words of one step into repository paths. `folder` is absolute, or null when it is unknown. */
class StepPaths {
  private readonly project: Project;
  private readonly step: ShellStep;
  private readonly folder: string | null;

  constructor(project: Project, step: ShellStep, folder: string | null) {
    this.project = project;
    this.step = step;
    this.folder = folder;
  }

  private is(kind: 'isFile' | 'isDirectory', path: string): boolean {
    return statOrNull(join(this.project.repository.root, path))?.[kind]() ?? false;
  }

  private spellings(word: string): string[] {
    const braces = /^([^{}$\s]*)\{([^{}\s,]*(?:,[^{}\s,]*){1,20})\}([^{}\s]*)$/;
    return (this.step.values?.get(word) ?? [word]).flatMap((value) => {
      const [, before, choices, after] = braces.exec(value) ?? [];
      return choices?.split(',').map((choice) => `${before}${choice}${after}`) ?? value;
    });
  }

  meant(words: string[]): string[] {
    const { project, folder } = this;
    return words
      .flatMap((word) => this.spellings(word))
      .flatMap((word) => {
        const path = folder !== null || isAbsolute(word) ? project.locate(word, folder ?? '') : null;
        if (path === null || !/[*?]/.test(nameOf(path))) return path ?? [];
        const above = folderOf(path);
        return [
          path,
          ...namesLike(join(project.repository.root, above), nameOf(path)).map((name) => childOf(above, name)),
        ];
      });
  }

  /** Any word may look like a file, so these count only if they exist. */
  existing(words: string[]): string[] {
    return this.meant(words).filter((path) => this.is('isFile', path));
  }

  /** For words that can only be paths. A call is seen before or after it ran, so they may not exist. */
  named(words: string[]): string[] {
    const isPlain = (path: string): boolean => !UNEXPANDED.test(path) && !this.is('isDirectory', path);
    const paths = this.meant(words.filter((word) => !/^[~<>]/.test(word) || this.step.values?.has(word)));
    return paths.filter((path) => this.is('isFile', path) || isPlain(path));
  }

  changedBy(edit: Edit): string[] {
    if (edit.kind === 'rewrite') return this.existing(edit.paths);
    const files = this.named(edit.paths);
    if (!('target' in edit)) {
      const isFile = (path: string): boolean => HAS_EXTENSION.test(path) || this.is('isFile', path);
      return edit.kind === 'write' ? files : files.filter(isFile);
    }
    const isInto = edit.isInto || this.meant([edit.target]).some((path) => this.is('isDirectory', path));
    const names = [...files, ...edit.paths.filter((word) => this.meant([word]).length === 0)].map(nameOf);
    const folders = this.spellings(edit.target);
    const targets = isInto ? folders.flatMap((folder) => names.map((name) => `${folder}/${name}`)) : folders;
    // A folder that was renamed leaves a name that is gone, and a target that is now a folder.
    const wasFolder = isInto && !files.some((path) => HAS_EXTENSION.test(path) || this.is('isFile', path));
    if (names.length === 0 || (wasFolder && files.length > 0 && this.existing(targets).length === 0)) return [];
    return [...(edit.kind === 'move' ? files : []), ...this.named(targets)];
  }
}

/** The folder in which a shell line started. A host may report the one in which the line's own `cd` left it. */
export function startOfLine(steps: ShellStep[], reported: string): string {
  const moved = steps.at(-1)?.shellFolder;
  if (!moved || !reported.replaceAll('\\', '/').endsWith(`/${moved}`) || statOrNull(join(reported, moved)))
    return reported;
  return reported.slice(0, -moved.length - 1);
}

/** The files that a shell line plainly reads or changes. `cwd` is absolute. */
export function shellFiles(project: Project, steps: ShellStep[], cwd: string): ShellFiles {
  const start = startOfLine(steps, cwd);
  const found = steps.map((step) => {
    const { words, inputs, outputs } = step;
    const [program = '', ...rest] = words;
    const from = (folder: string | null): StepPaths =>
      new StepPaths(project, step, folder === null ? null : resolve(start, folder));
    const [own, shell] = [from(step.folder), from(step.shellFolder)];
    const edit = editOf(words);
    const isReader = READER.test(nameOf(program)) && !edit;
    // What follows `&&` nearly always runs. A fallback or a branch often does not.
    const isLikely = !step.isConditional || step.needsSuccess;
    const patch = isLikely ? patchOfStep(step) : null;
    const patched = own.meant(patch?.paths ?? []);
    // These decide what is kept private, so each is also read from the folder that the host reports.
    const places = unique([step.folder, step.shellFolder, '', cwd]).map(from);
    return {
      read: [...own.existing(isReader ? rest : []), ...shell.existing(inputs)],
      edited: isLikely ? [...(edit ? own.changedBy(edit) : []), ...patched, ...shell.named(outputs)] : [],
      written: patch?.written?.flatMap((each) => own.meant([each.path]).map((path) => ({ ...each, path }))) ?? [],
      mentioned: [...own.meant(['.']), ...places.flatMap((place) => place.meant([...rest, ...inputs, ...outputs]))],
      onlyReads: isReader || MOVES_SHELL.test(program),
    };
  });
  const all = (field: 'read' | 'edited' | 'mentioned'): string[] =>
    unique(found.flatMap((each) => each[field])).filter((path) => path !== '');
  return {
    read: all('read'),
    edited: all('edited').filter((path) => !path.startsWith('.git/')),
    written: found.flatMap(({ written }) => written),
    mentioned: all('mentioned'),
    onlyReads: found.every(({ onlyReads }) => onlyReads),
  };
}
