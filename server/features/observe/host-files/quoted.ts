import type { Fact } from '#memory/fact';
import { REDACTED } from '#platform/secrets';

/** Only letters and digits are compared, since a fact's marks and line breaks are not its file's. */
function lettersOf(text: string): string {
  return text.replaceAll(/&#?\w+;|[^\p{L}\p{N}&]+|&/gu, '');
}

/** Returns a function that says whether a fact stands in a text that an agent was given. */
export function quotedIn(text: string): (fact: Pick<Fact, 'content'>) => boolean {
  const letters = lettersOf(text);
  return ({ content }) =>
    content
      .split(REDACTED)
      .flatMap((part) => part.split('\n'))
      .every((line) => letters.includes(lettersOf(line)));
}
