import { readInside } from '#platform/files';
import { parseObject } from '#platform/json-text';
import { decodeText, withNewlines, type Refusal } from '#platform/text';
import type { Diagnostic } from '#shared/diagnostics';
import { WORK_LIMITS } from '#shared/limits/work';
import type { Records } from './format';

export function problemIn(path: string, { code, line, message }: Refusal): Diagnostic {
  return { severity: 'error', code, path, line, message };
}

/** Each line stands alone: one that is damaged is named, and the others are kept. */
export function readJsonLines(base: string, path: string): Records {
  const bytes = readInside(base, path, WORK_LIMITS.workLogBytes);
  if ('code' in bytes) return { records: [], problems: [problemIn(path, bytes)] };
  const decoded = decodeText(bytes);
  const hasBadBytes = 'code' in decoded;
  const text = hasBadBytes ? withNewlines(new TextDecoder().decode(bytes)) : decoded.text;
  const result: Records = { records: [], problems: [] };
  text.split('\n').forEach((json, index) => {
    if (json.trim() === '') return;
    const line = index + 1;
    const isUndecodable = hasBadBytes && json.includes('\uFFFD');
    const fields = isUndecodable ? null : parseObject(json);
    const message = `${isUndecodable ? 'is not valid UTF-8' : 'is not a JSON object'}, so this line was skipped`;
    if (fields) result.records.push({ fields, line });
    else result.problems.push(problemIn(path, { code: 'INVALID_LINE', line, message }));
  });
  return result;
}
