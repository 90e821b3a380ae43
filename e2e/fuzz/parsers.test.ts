import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CtxkitError } from '#platform/errors';
import { redact } from '#platform/secrets';
import { PARSERS, pumped, tokensOf } from '#testing/parsers';
import { SECRETS } from '#testing/secrets';

const RUNS = { numRuns: Number(process.env.FUZZ_RUNS ?? 100), seed: Number(process.env.FUZZ_SEED ?? 1) };
/** Only a hang comes near it. The runner's own limit cannot stop a pattern that is still matching. */
const HANG_MS = 20_000;
const PUMPED_CHARACTERS = 8000;

const MARKS = ['\r', '\n', '\t', '\0', '\u001B[1m', '\u00A0', '\u2028', '\uFEFF', '\uD83D', '缓', '__proto__', '---\n'];
const noise = fc.oneof(
  fc.constantFrom(...MARKS, ...'\\"\'`*&!|<>{}[]()#:-$ '.split('')),
  fc.string({ unit: 'binary', maxLength: 4 }),
);

/** The sample with stretches of it removed, replaced or doubled. */
function damaged(sample: string) {
  const edit = fc.tuple(fc.nat(sample.length), fc.nat(12), fc.oneof(noise, fc.constantFrom('', 0, 2)));
  return fc.array(edit, { maxLength: 8 }).map((edits) =>
    edits.reduce((text, [at, length, change]) => {
      const middle = typeof change === 'number' ? text.slice(at, at + length).repeat(change) : change;
      return `${text.slice(0, at)}${middle}${text.slice(at + length)}`;
    }, sample),
  );
}

/** The sample with a few of its tokens repeated many times, and then the rest of it or an end that does not match. */
function stretched(sample: string) {
  const tokens = tokensOf(sample);
  return fc.tuple(fc.nat(tokens.length - 1), fc.nat(3), fc.option(noise, { freq: 2 })).map(([first, more, rest]) => {
    const { end } = tokens[Math.min(first + more, tokens.length - 1)];
    return pumped(sample, tokens[first].start, end, PUMPED_CHARACTERS, rest ?? undefined);
  });
}

test.each(PARSERS)('%s: any text gives a result or a refusal, never a crash or a hang', (_, sample, parse) => {
  expect(JSON.stringify(parse(sample))).not.toBe(JSON.stringify(parse('')));
  const texts = fc.oneof({ arbitrary: damaged(sample), weight: 9 }, { arbitrary: stretched(sample), weight: 1 });
  const survives = (text: string) => {
    try {
      runInNewContext('parse(text)', { parse, text }, { timeout: HANG_MS });
    } catch (error) {
      if (!(error instanceof CtxkitError)) throw error;
    }
  };
  fc.assert(fc.property(texts, survives), { ...RUNS, endOnFailure: true });
});

test('a secret on a line of its own is redacted, whatever is around it', () => {
  const around = damaged(
    SECRETS.map(([, text]) => text)
      .join('\n')
      .replaceAll(/[a-z\d]{8,}/gi, (word) => word.slice(0, -1)),
  );
  const isRedacted = ([, text, secret]: (typeof SECRETS)[number], before: string, after: string) => {
    fc.pre(!`${before}${after}`.includes(secret));
    expect(redact(`${before}\n${text}\n${after}`)).not.toContain(secret);
  };
  fc.assert(fc.property(fc.constantFrom(...SECRETS), around, around, isRedacted), RUNS);
});
