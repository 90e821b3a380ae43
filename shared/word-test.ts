export type WordTest = (text: string) => boolean;

function folded(text: string): string {
  return text.normalize('NFC').toLowerCase();
}

/** Returns a function that tells whether a text holds each of the typed words, even as a part of a longer one. */
export function wordTest(typed: string): WordTest {
  const words = folded(typed).split(/\s+/);
  return (text) => {
    const plain = folded(text);
    return words.every((word) => plain.includes(word));
  };
}
