import type { Written } from '#hosts/events';
import type { CodeBan } from '#memory/sources/checks/compiled-check';
import { sumBy } from '#platform/collections';
import { broken, followed, isConcerned, worstOf, type Trial, type Verdict } from './action';
import { mayHaveAsked, wasCodeAsked } from './asked';
import { editsIn, happeningsOf } from './history';
import { endOfParts, isLike } from './wildcard';
import { tense } from './wording';

const LONGEST_LINE = 2000;
const HASH_COMMENTS = /\.(py|pyi|rb|sh|bash|zsh|pl|r|exs?|ya?ml|toml|tf|nix|ps1)$/i;
const DASH_COMMENTS = /\.(sql|lua)$/i;
const STRING = String.raw`"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'`;
const HASH_TOKENS = new RegExp(String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${STRING}|#.*`, 'g');
const DASH_TOKENS = new RegExp(String.raw`${STRING}|--.*|/\*[^]*?(?:\*/|$)`, 'g');
const SLASH_TOKENS = new RegExp(
  String.raw`${STRING}|\x60[^\x60]{0,2000}\x60|//.*|<!--[^]*?(?:-->|$)|/\*[^]*?(?:\*/|$)|(?<=^|\n)[ \t]{0,40}\* .*`,
  'g',
);
const IS_COMMENT = /^(#|\/\/|\/\*|\s*\* |"""|'''|--|<!--)/;
/** These are instructions to a tool, and stand in comments. */
const DIRECTIVE = /^(#|\/\/|\/\*|<!--|-- |@ts-)|\b(noqa|nolint|eslint-disable|type: ignore|TODO|FIXME)/;
const LIVES_IN_STRING = /["'`]|^SELECT |^[\w*]+(-[\w*[\]]+)+$|^[~/]|:\/\//;
const IMPORTED =
  /\b(?:from|import|require)\s*\(?\s*(?:\w+ )?["']([^"'\n]+)["']|^\s*(?:from ([\w.]+) import\b|import (?:static )?([\w.]+)(?![\w.]|.*\bfrom\b)|use ([\w:]+))/g;

/** Words in a comment or a string are about code, and are not that code. */
function linesOf(text: string, path: string, keeps: 'all' | 'strings' | 'code'): string[] {
  const tokens = HASH_COMMENTS.test(path) ? HASH_TOKENS : DASH_COMMENTS.test(path) ? DASH_TOKENS : SLASH_TOKENS;
  const isProse = /\.(mdx?|txt|rst)$/.test(path);
  const blank = (token: string): string => (IS_COMMENT.test(token) ? ' ' : keeps === 'strings' ? token : '""');
  const lines = (keeps === 'all' || isProse ? text : text.replaceAll(tokens, blank)).split('\n');
  return lines.filter((line) => line.length <= LONGEST_LINE);
}

function literalsOf(pattern: string): string[] {
  return pattern.split(/(?<!\\)\*/).map((part) => part.replaceAll('\\*', '*'));
}

/** `print` is neither `fingerprint` nor `page.print`, and `any` is not `anyone`. */
function hasText(line: string, pattern: string): boolean {
  const [first = '', ...rest] = literalsOf(pattern.replace(/^\*+/, ''));
  const joinsBefore = /^\w/.test(pattern) ? (first.includes('.') ? /[\w$]/ : /[\w$.-]/) : /^$/;
  for (let at = line.indexOf(first); at >= 0; at = line.indexOf(first, at + 1)) {
    const end = endOfParts(line, rest, at + first.length);
    if (end < 0) return false;
    if (!joinsBefore.test(line[at - 1] ?? ' ') && !(/\w$/.test(pattern) && /\w/.test(line[end] ?? ' '))) return true;
  }
  return false;
}

function hasImport(line: string, module: string): boolean {
  const names = [...line.matchAll(IMPORTED)].map((match) => match.slice(1).find(Boolean) ?? '');
  return names.some((name) => ['', '/*', '.*', '::*'].some((below) => isLike(name, `${module}${below}`)));
}

/** The forbidden texts and modules of which an edit leaves more than it found. */
export function codeGained(
  { texts, modules }: CodeBan,
  { path, added, removed }: Written,
): Pick<CodeBan, 'texts' | 'modules'> {
  const gains = (keeps: 'all' | 'strings' | 'code', has: (line: string) => boolean): boolean => {
    const count = (text: string): number => sumBy(linesOf(text, path, keeps), (line) => Number(has(line)));
    return count(added) > count(removed ?? '');
  };
  const mayHold = (pattern: string): boolean => endOfParts(added, literalsOf(pattern), 0) >= 0;
  const keepsFor = (text: string): 'all' | 'strings' | 'code' =>
    DIRECTIVE.test(text) ? 'all' : LIVES_IN_STRING.test(text) ? 'strings' : 'code';
  return {
    texts: texts.filter((each) => mayHold(each) && gains(keepsFor(each), (line) => hasText(line, each))),
    modules: modules.filter((each) => mayHold(each) && gains('strings', (line) => hasImport(line, each))),
  };
}

function judgeFile(rule: CodeBan, { action, earlier }: Trial, file: Written): Verdict | null {
  const [{ texts, modules }, { path }] = [codeGained(rule, file), file];
  if (texts.length + modules.length === 0) return followed(`${path} was edited without it.`);
  // A file that was written whole may have had it already.
  if (file.removed === null) return null;
  const history = earlier().flatMap(happeningsOf);
  const names = [...rule.texts, ...rule.modules].flatMap((text) => text.match(/[A-Za-z][a-z]{3,}/g) ?? []);
  if (rule.unlessAsked && mayHaveAsked(history, names)) return null;
  const [text, module] = [texts, modules].map((gained) =>
    gained.find((each) => !wasCodeAsked(history, literalsOf(each))),
  );
  if (text !== undefined)
    return broken(
      `\`${literalsOf(text).join('*').trim()}\` ${tense(action, 'was', 'would be')} added to ${path}.`,
      path,
    );
  return module === undefined
    ? null
    : broken(`${path} ${tense(action, 'now imports', 'would import')} \`${module}\`.`, path);
}

export function judgeCode(rule: CodeBan, trial: Trial): Verdict | null {
  const { action } = trial;
  if (action.kind !== 'call' || !action.written) return null;
  const edited = editsIn(action).map(({ path }) => path);
  const files = action.written.filter(({ path }) => edited.includes(path) && isConcerned(trial, rule.files, path));
  return worstOf(files.map((file) => judgeFile(rule, trial, file)));
}
