import { sentenceNaming, tellsOfThePast } from '#memory/catalog/drift/past-tense';
import type { Fact } from '#memory/fact';
import { partsOf, withoutFencedCode } from '#shared/fenced';
import { lastLabelOf } from '#shared/headings';

// Where a rule file says that a path is there. Much that looks like a path is not one: a branch, a route, an example, or a
// file that is made later. So only a few forms count, and any word of doubt cancels them.

export interface Claim {
  fact: Fact;
  written: string;
  /** `link` is a Markdown link. `entry` opens a line, as in a list of folders. `span` is code in a sentence. */
  form: 'link' | 'entry' | 'span';
}

/** A row of a drawn or indented tree. */
export interface Row {
  line: number;
  text: string;
  name: string;
  /** With the branches above it. */
  path: string;
}

const PLAIN_PATH = /^(?:\.{1,2}\/)*(?:\.?[\w@][\w@.+-]*\/)*\.?\w[\w.+-]*\/?$/;
const LINK = /\]\((?:mdc:)?([^\s()#?]+)(?:#[^\s)]*)?\)/g;
const SPAN = /`([^`\n]+)`/g;
const ENTRY = /^\W*?(?:\d+\. )?(?:\*\*`?|`)([^\s`*]+)(?:`|\*\*)[`*]*(?:$|:| [-–—|(:])/gm;
const ROW = /^((?:[\s│|├└─`+]|--)*)(\S+)(.*)$/;
const DIAGRAM = /[┌┐┘┤╭╮]/;
const TREE_LANGUAGE = /^(|text|txt|plain|plaintext|tree|bash|sh|shell)$/i;

const STAND_IN =
  /(^|[/_.-])(foo|bar|baz|my|your|some|new|name|xxx+|xyz|local|tmp|temp)(?![a-z])|(^|\/)(My|Your|New|Foo)[A-Z.]|[a-z]Name\b|YYYY|NNN|XX/;
const GENERIC_NAME = /(^|[/_.-])(example|sample|path|file|feature|component|module|thing)(?![a-z])/i;
/** It is an example, or is not there until something makes it. */
const ELSEWHEN =
  /\b(e\.g|for (example|instance)|examples?:|such as|if|unless|when (present|available)|optional\w*|planned|future|todo|soon|wip|created?|generated|outputs?|artifacts?|(git-?)?ignored|untracked|not (committed|tracked|yet|in)|(at|during) (runtime|build))\b/i;
const DOUBT =
  /\b(examples?|like|may|might|could|would|will|not|never|no|avoid|instead|rather|creat\w+|add|new|put|place|writ\w+|sav\w+|stor\w+|generat\w+|produc\w+|emit\w*|copy|copied|download\w*|install\w*|go(es)? (in|into|to|under)|runtime|temporary|upstream|branch\w*|repo(sitory)?|user['’]?s?)\b|n['’]t\b/i;

function wordsAround({ content, context }: Fact, written: string): string {
  const sentence = sentenceNaming(content, written).replaceAll(SPAN, ' ').replaceAll(LINK, ']');
  return `${lastLabelOf(context)} ${sentence.replace(written, ' ')}`;
}

/** Whether a link, or an entry of a list or tree, is meant to be there now. Its form says most of that. */
export function isListedAsPresent(fact: Fact, written: string): boolean {
  return !STAND_IN.test(written) && !ELSEWHEN.test(wordsAround(fact, written)) && !tellsOfThePast(fact, written);
}

/** The same for a name in a sentence, where only the words can say so. */
export function isSaidToBePresent(fact: Fact, written: string): boolean {
  return isListedAsPresent(fact, written) && !GENERIC_NAME.test(written) && !DOUBT.test(wordsAround(fact, written));
}

export function claimsOf(fact: Fact): Claim[] {
  const prose = withoutFencedCode(fact.content);
  const find = (form: Claim['form'], text: string, pattern: RegExp): Claim[] =>
    [...text.matchAll(pattern)].map(([, written = '']) => ({ fact, written, form }));
  const links = find('link', prose.replaceAll(SPAN, ''), LINK);
  // A link's text may be its path in short.
  const unlinked = prose.replaceAll(/\[[^\]\n]*\]\([^)\n]*\)/g, 'link');
  const all = [...find('span', unlinked, SPAN), ...find('entry', unlinked, ENTRY), ...links];
  const paths = all.filter(({ written }) => PLAIN_PATH.test(written) && /\/|\.[a-z]\w*$/.test(written));
  return [...new Map(paths.map((claim) => [claim.written, claim])).values()];
}

function rowsOf(lines: string[], firstLine: number): Row[] {
  let branches: { indent: number; path: string }[] = [];
  return lines.flatMap((text, index) => {
    const [, lead = '', name = ''] = ROW.exec(text) ?? [];
    // With no line drawn to it, a plain word is the rest of a remark.
    if (!/[─-] ?$/.test(lead) && !/\/|\.\w+$/.test(name)) return [];
    branches = branches.filter(({ indent }) => indent < lead.length);
    const path = `${branches.at(-1)?.path ?? ''}${name}`;
    branches.push({ indent: lead.length, path: path.replace(/\/?$/, '/') });
    return PLAIN_PATH.test(path) ? [{ line: firstLine + index, text, name, path }] : [];
  });
}

/** The code blocks of a file, each read as a tree. A long tree is several facts, so it is read from the file. */
export function treesIn(text: string): Row[][] {
  let line = 1;
  return partsOf(text).flatMap(({ text: part, language }, index, parts) => {
    const lines = part.split('\n');
    const rows =
      language !== undefined && TREE_LANGUAGE.test(language) && !DIAGRAM.test(part) ? rowsOf(lines, line) : [];
    // An empty part may be one blank line or none, which only the file can tell.
    const isNone = part === '' && index < parts.length - 1 && text.split('\n', line).at(-1) !== '';
    line += (isNone ? 0 : lines.length) + 1;
    return rows.length > 0 ? [rows] : [];
  });
}
