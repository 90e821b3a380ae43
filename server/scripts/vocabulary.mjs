import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import tokens from 'gpt-tokenizer/bpeRanks/o200k_base';
import { importSource } from './import-source.mjs';
import { ROOT } from './setup.mjs';

/** Writes the file that `platform/tokens.ts` counts with. */
export async function buildVocabulary() {
  /** @type {typeof import('../platform/vocabulary')} */
  const { packVocabulary } = await importSource('server/platform/vocabulary.ts');
  mkdirSync(join(ROOT, 'dist'), { recursive: true });
  writeFileSync(join(ROOT, 'dist/o200k.bin'), packVocabulary(tokens.map((token) => Buffer.from(token))));
}
