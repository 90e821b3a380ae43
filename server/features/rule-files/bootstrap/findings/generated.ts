import { groupBy, unique } from '#platform/collections';
import { compileGlob } from '#platform/globs';
import { matchesAny } from '#platform/path-pattern';
import { folderOf, isWithin, lineageOf, nameOf } from '#platform/repo-path';
import { listed } from '#shared/listed';
import { captures } from '../languages/language';
import { abridged, code } from '../prose';
import type { Tree } from '../tree';

/** Each generated file, with the name of its generator or else an empty text. */
export type Generated = Map<string, string>;

const COMMENT = /^\s*(\/\/|\/\*|\*|#|<!--|--|"""|;)/;
const MARK =
  /@generated\b|\bgenerated\b.{0,200}\b(do not|don't) (edit|modify|change)|\b(do not|don't) (edit|modify)\b.{0,200}generated\b|\bthis (file|code|module) (is|was|has been) (auto-?|automatically )?generated\b|^\W*(auto-?|automatically )generated (by|from|file|code)\b/i;
const GENERATOR =
  /generated (?:by|with|using|via):? (?:running )?(?:[`"']([^`"'\n]{2,60})[`"']|(?!the\b|a\b|an\b|running\b)([\w@][\w@./-]{1,50}\w))/i;
const MOST_NAMED = 4;

export const MAY_BE_GENERATED = /\.(d\.ts|pyi|sql|graphql|proto|ya?ml|md|css|c|h|sh)$/;

export function isLockfile(path: string): boolean {
  return /(\.lockb?|-lock\.(json|yaml)|(^|\/)go\.sum)$/.test(path);
}

/** Null unless the comments at the top of the file say that a program wrote it. */
export function generatorOf(path: string, text: string): string | null {
  const lines = text
    .slice(0, 3000)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const isComment = (line: string): boolean => (path.endsWith('.md') ? line.startsWith('<!--') : COMMENT.test(line));
  const firstCode = lines.findIndex((line) => !isComment(line));
  const header = lines
    .slice(0, firstCode === -1 ? undefined : firstCode)
    .map((line) => line.replace(COMMENT, '').trim())
    .join(' ');
  if (!MARK.test(header)) return null;
  const [, quoted, word] = GENERATOR.exec(header) ?? [];
  return quoted ?? word ?? '';
}

/** The files that `.gitattributes` calls generated or vendored. */
export function markedInAttributes(tree: Tree, mark: 'generated' | 'vendored'): string[] {
  const line = new RegExp(String.raw`^([^#\s]\S*)\s(?:.*\s)?linguist-${mark}(?:=true)?(?:\s|$)`, 'gm');
  const patterns = tree
    .named(/^\.gitattributes$/)
    .flatMap((path) => captures(tree.read(path), line).flatMap((glob) => compileGlob(folderOf(path), glob)));
  return patterns.length === 0 ? [] : tree.files.filter((path) => matchesAny(patterns, path) && !isLockfile(path));
}

/** The fewest names that cover the files and no file written by hand: an ending, whole folders, or the files. */
function namesFor(tree: Tree, generated: Generated, folder: string, paths: string[]): string[] {
  const local = (path: string): string => (folder === '' ? path : path.slice(folder.length + 1));
  if (paths.length <= 2) return paths.map((path) => code(local(path)));
  const nearby = tree.files.filter((path) => isWithin(path, folder));
  const byHand = nearby.filter((path) => !generated.has(path));
  const mixed = new Set(byHand.flatMap(lineageOf));
  const endingOf = (path: string): string => /[._][A-Za-z\d]+\.\w+$/.exec(nameOf(path))?.[0] ?? '';
  const taken = new Set(['', ...byHand.map(endingOf)]);
  const alike = groupBy(paths, endingOf);
  return unique(
    paths.map((path) => {
      const ending = endingOf(path);
      if (!taken.has(ending) && (alike.get(ending)?.length ?? 0) > 2) return code(`*${ending}`);
      const whole = lineageOf(folderOf(path)).findLast(
        (above) => above !== folder && isWithin(above, folder) && !mixed.has(above),
      );
      return code(whole === undefined ? local(path) : `${local(whole)}/`);
    }),
  );
}

/** One warning for each generator, or for several whose files go by the same names. */
export function generatedGotchas(tree: Tree, generated: Generated, folder: string, paths: string[]): string[] {
  const outputs = [...groupBy(paths, (path) => generated.get(path) ?? '')]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([generator, files]) => {
      const names = abridged(namesFor(tree, generated, folder, files), MOST_NAMED, 'others with the same header');
      return { generator, files, names };
    });
  return [...groupBy(outputs, ({ names }) => names)].slice(0, MOST_NAMED).map(([names, alike]) => {
    const generators = listed(alike.map(({ generator }) => generator).filter(Boolean));
    const [subject, object] = alike.flatMap(({ files }) => files).length === 1 ? ['it is', 'it'] : ['they are', 'them'];
    return `Do not edit ${names}: ${subject} generated${generators && ` by ${generators}`}. Change the source and generate ${object} again.`;
  });
}
