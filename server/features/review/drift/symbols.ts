import { holdsText, type Inspector } from '#memory/catalog/drift/inspector';
import { tellsOfThePast } from '#memory/catalog/drift/past-tense';
import type { Fact } from '#memory/fact';
import { bareNameOf, folderOf, nameOf } from '#platform/repo-path';
import { withoutFencedCode } from '#shared/fenced';
import type { Observation } from './finding';
import type { PastText } from './past-text';

/** Something that a fact names and the code lacks. It is a finding only if one of these files once had it. */
export interface Suspicion {
  fact: Fact;
  paths: string[];
  confirm: (past: Map<string, PastText>) => Observation | null;
}

const IN_CODE_SPAN = /`(?:([A-Za-z_]\w*)(?:\.|::))?([A-Za-z_]\w{2,})(?:\([^`]*\))?`/g;
/** A call, camelCase, PascalCase or a name with an underscore, unless it is part of a path. */
const IN_PROSE =
  /(?<![\w/.-])([A-Za-z_]\w{2,}(?=\(\))|[A-Za-z][a-z\d]+(?:[A-Z][a-z\d]*)+|[A-Za-z]\w*_\w+)(?![\w/-]|\.\w)/g;
const NOT_CODE = /\/$|\.(md|mdc|mdx|txt|rst|lock)$|\.ctx$|-lock\.\w+$/;

const TYPE = 'class|type|interface|enum|struct|trait|impl|mod|module|namespace';
const MODIFIERS = String.raw`(?:[\w<>[\]*&()]+ +){0,4}`;

/** A name in a fact, and what it is said to be a member of, as `log` is for `log.error`. */
interface Named {
  symbol: string;
  owner?: string;
}

/**
 * Whether the file offered the name to others. A word in a comment, a call or an import never belonged to it, and nor did a
 * local variable, a parameter or a key of some object.
 */
function defines(code: string, symbol: string): boolean {
  if (!code.includes(symbol)) return false;
  // Inside a block, only a capital tells a constant or a variant from a local variable.
  const indent = /^[A-Z]/.test(symbol) ? '[ \\t]*' : '';
  const forms = [
    `^[ \\t]*${MODIFIERS}(?:function\\*?|def|func|fn|${TYPE}) +(?:\\([^)\\n]*\\) *)?${symbol}\\b`,
    `^[ \\t]*${MODIFIERS}${symbol} *\\((?!.*(?:=>|function\\b)).*\\{\\s*$`,
    `^${indent}${MODIFIERS}(?:const|let|var|static) +${symbol}\\b`,
    `^${indent}${MODIFIERS}${symbol} *(?::|=(?!=))`,
    `\\b(?:this|self|exports)\\.${symbol} *=(?!=)`,
    `\\b(?:export (?:type )?|module\\.exports = )\\{[^}]{0,2000}\\b${symbol}\\b`,
  ];
  const withoutComments = code.replaceAll(/^[ \t]*(?:\/\/|\/?\*|# ).*$/gm, '');
  return new RegExp(forms.join('|'), 'm').test(withoutComments);
}

/** Whether `owner.name` can mean something of this file: the owner is its module, or a type or object that it declares. */
function isOwnedBy(path: string, code: string, owner: string | undefined): boolean {
  if (owner === undefined) return true;
  const modules = [bareNameOf(path), nameOf(folderOf(path))].map((name) => name.replaceAll(/\W/g, '').toLowerCase());
  const declaration = new RegExp(`\\b(?:${TYPE}|export const) +${owner}\\b`, 'i');
  return modules.includes(owner.toLowerCase()) || declaration.test(code);
}

function namesIn({ content, files }: Fact): Named[] {
  const text = withoutFencedCode(content).replaceAll(/\bhttps?:\/\/\S+/g, ' ');
  const spans = [...text.matchAll(IN_CODE_SPAN)]
    .filter(([span]) => !files.some((path) => path.endsWith(span.slice(1, -1))))
    .map(([, owner, symbol = '']): Named => ({ symbol, owner }));
  const words = [...text.matchAll(IN_PROSE)].map(([, symbol = '']): Named => ({ symbol }));
  return [...new Map([...words, ...spans].map((named) => [named.symbol, named])).values()];
}

/** Symbols that the fact names and none of its files holds. */
export function suspectSymbols(fact: Fact, inspector: Inspector, isVerified: boolean): Suspicion[] {
  const symbols = fact.files.length > 0 ? namesIn(fact) : [];
  if (symbols.length === 0) return [];
  // The symbol may be in the file that cannot be seen.
  if (fact.files.some((path) => !NOT_CODE.test(path) && inspector.isLeftOut(path))) return [];
  const files = fact.files.filter((path) => !NOT_CODE.test(path) && inspector.textOf(path) !== null);
  if (files.length === 0) return [];
  const changed = isVerified ? inspector.changedFiles(fact) : files;
  const namesOf = (file: string): string[] => [
    file,
    ...(fact.gone ?? []).filter(({ newPath }) => newPath === file).map(({ path }) => path),
  ];
  const lacks = ({ symbol }: Named): boolean =>
    !files.some((path) => holdsText(inspector.textOf(path) ?? '', symbol)) && !tellsOfThePast(fact, symbol);
  return symbols.filter(lacks).map(({ symbol, owner }) => ({
    fact,
    paths: files.flatMap(namesOf),
    confirm: (past) => {
      const onceHeld = (file: string): boolean =>
        namesOf(file).some((name) => {
          const { committed = '', removed = '' } = past.get(name) ?? {};
          if (!isOwnedBy(file, `${committed}\n${removed}`, owner)) return false;
          // Whoever verified the fact saw what earlier commits had removed.
          return defines(committed, symbol) || (changed.includes(file) && defines(removed, symbol));
        });
      const path = files.find(onceHeld);
      if (path === undefined) return null;
      return { reason: 'symbol_missing', path, name: symbol, details: `${symbol} is no longer in ${path}.` };
    },
  }));
}
