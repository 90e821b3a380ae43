import { build as bundle } from 'rolldown';
import { ROOT } from './setup.mjs';

/**
 * Node 20 cannot import TypeScript, so the file is bundled in memory first.
 * @param {string} input
 */
export async function importSource(input) {
  const { output } = await bundle({ cwd: ROOT, input, write: false, logLevel: 'warn' });
  return import(`data:text/javascript;base64,${Buffer.from(output[0].code).toString('base64')}`);
}
