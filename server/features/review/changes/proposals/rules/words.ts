import { escapePattern } from '#memory/catalog/drift/rewrite';
import { oneLine } from '#platform/text';

/** Case, spacing, a pack's label and closing punctuation do not make another fact. */
export function gistOf(text: string): string {
  const plain = oneLine(
    text
      .normalize('NFKC')
      .toLowerCase()
      .replaceAll(/`|\*\*/g, ''),
  );
  return plain.replace(/^([-*+] )?(\[f-[0-9a-f]+\] ?)?/, '').replace(/[ .!。]{1,9}$/, '');
}

/** Chinese and Japanese put no space between words, so their letters are left out. */
const IN_A_WORD = String.raw`[\p{Ll}\p{N}_]`;

/** Whether the text has these words whole: "pnpm install" does not have "npm install". */
export function hasWords(text: string, words: string): boolean {
  const [gist, wanted] = [gistOf(text), gistOf(words)];
  if (wanted === '' || !gist.includes(wanted)) return false;
  const edge = `(?!(?<=${IN_A_WORD})${IN_A_WORD})`;
  return new RegExp(`${edge}${escapePattern(wanted)}${edge}`, 'u').test(gist);
}

/** Those that say just these words or, when none does, those that have them among others. */
export function matchWords<Each>(all: Each[], words: string, textOf: (each: Each) => string): Each[] {
  const wanted = gistOf(words);
  const having = all.filter((each) => hasWords(textOf(each), words));
  const exact = having.filter((each) => gistOf(textOf(each)) === wanted);
  return exact.length > 0 ? exact : having;
}
