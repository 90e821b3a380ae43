import { CtxkitError } from '#platform/errors';
import { readBounded } from '#platform/files';
import { readStandardInput } from '#platform/standard-input';
import { decodeText } from '#platform/text';
import { LIMITS } from '#shared/limits';

/** The JSON in a file, or with `-` on standard input. `hint` gives an example of what is wanted. */
export async function readJsonInput(source: string, hint: string): Promise<unknown> {
  const name = source === '-' ? 'Standard input' : source;
  const bytes =
    source === '-' ? await readStandardInput(LIMITS.httpBodyBytes) : readBounded(source, LIMITS.httpBodyBytes);
  const decoded = decodeText(bytes);
  if ('code' in decoded) throw new CtxkitError('invalid', `${name} ${decoded.message}.`);
  try {
    return JSON.parse(decoded.text);
  } catch (error) {
    throw new CtxkitError('invalid', `${name} is not valid JSON.`, { hint, cause: error });
  }
}
