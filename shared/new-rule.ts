import type { Operation } from './proposals';

/** The proposal of one more rule, for a rule file or a `.ctx`. The page previews just what the server will propose. */
export function newRuleIn(path: string, text: string): { ctx_path: string; operations: Operation[] } {
  const section = /(^|\/)\.ctx$/.test(path) ? 'gotchas' : 'rules';
  return { ctx_path: path, operations: [{ op: 'add', section, value: text.trim() }] };
}
