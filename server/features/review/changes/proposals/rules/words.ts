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

/** Those that say just these words or, when none does, those that have them among others. */
export function matchWords<Each>(all: Each[], words: string, textOf: (each: Each) => string): Each[] {
  const wanted = gistOf(words);
  const having = wanted === '' ? [] : all.filter((each) => gistOf(textOf(each)).includes(wanted));
  const exact = having.filter((each) => gistOf(textOf(each)) === wanted);
  return exact.length > 0 ? exact : having;
}
