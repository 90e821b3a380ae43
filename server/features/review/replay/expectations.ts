import { join } from 'node:path';
import { EXPECTATIONS_FILE } from '#memory/catalog/named-facts';
import type { Repository } from '#memory/workspace/repository';
import { CtxkitError, messageOf } from '#platform/errors';
import { readInside, statOrNull } from '#platform/files';
import { parseInput, withAliases } from '#platform/input';
import { redact } from '#platform/secrets';
import { didYouMean } from '#platform/spelling';
import { clip, decodeText, oneLine } from '#platform/text';
import { fieldOf, parseYamlTree, plainValue, type YamlNode } from '#platform/yaml/tree';
import { LIMITS } from '#shared/limits';
import { REPLAY_LIMITS } from '#shared/limits/replay';
import { expectedRequest, type ExpectedRequest } from '#shared/replay';
import { SECTIONS } from '#shared/vocabulary';

/** Stands for the fact with this key, and for any fact that holds this text. */
export interface Wanted {
  key?: string;
  text?: string;
}

export interface Expectation extends ExpectedRequest {
  name: string;
  line: number;
  must: Wanted[];
  must_not: Wanted[];
}

const FIELDS = ['name', ...Object.keys(expectedRequest.shape), 'must', 'must_not'];
const KEY = new RegExp(`^[^\\n#]+#(${SECTIONS.join('|')})/.`);

function refuse(line: number, message: string, hint?: string): CtxkitError {
  return new CtxkitError('invalid', `${EXPECTATIONS_FILE}:${line}: ${message.replace(/\.$/, '')}.`, {
    code: 'INVALID_EXPECTATIONS',
    hint,
  });
}

/** A misspelt field is refused, since a check that was skipped would look like one that passed. */
function requireMap(node: YamlNode, what: string, known: string[]): void {
  if (node.kind !== 'map') throw refuse(node.line, `${what} must be a map of ${known.join(', ')}`);
  const stray = node.fields.find(({ key }) => !known.includes(key));
  if (!stray) return;
  const hint = didYouMean(stray.key, known) ?? `Its fields are ${known.join(', ')}.`;
  throw refuse(stray.line, `${what} has the unknown field "${clip(stray.key, 60)}"`, hint);
}

function textIn(node: YamlNode | undefined, what: string): string | undefined {
  if (node === undefined) return undefined;
  if (node.kind === 'text' && /[^\s`]/.test(node.value)) return node.value.trim();
  throw refuse(node.line, `${what} must be some text`);
}

function readWanted(node: YamlNode): Wanted {
  if (node.kind === 'map') {
    if (node.fields.length === 1 && !/^(key|text)$/.test(node.fields[0]?.key ?? '')) {
      throw refuse(node.line, 'a fact is a key, some of its text, or a map of both', 'Quote text that holds ": ".');
    }
    requireMap(node, 'a fact', ['key', 'text']);
    if (node.fields.length === 0) throw refuse(node.line, 'a fact needs a key or a text');
    return { key: textIn(fieldOf(node, 'key'), 'key'), text: textIn(fieldOf(node, 'text'), 'text') };
  }
  const written = textIn(node, 'a fact') ?? '';
  return KEY.test(written) ? { key: written } : { text: written };
}

function readList(entry: YamlNode, field: string): Wanted[] {
  const node = fieldOf(entry, field);
  if (!node || node.kind === 'empty') return [];
  const items = node.kind === 'list' ? node.items : [node];
  const most = REPLAY_LIMITS.expectedFacts;
  if (items.length > most) throw refuse(node.line, `${field} has more than ${most} facts`);
  return items.map(readWanted);
}

function readEntry(entry: YamlNode): Expectation {
  const { line } = entry;
  requireMap(entry, 'an expectation', FIELDS);
  const [must, must_not] = [readList(entry, 'must'), readList(entry, 'must_not')];
  if (must.length + must_not.length === 0) throw refuse(line, 'an expectation needs a fact under must or must_not');
  const name = textIn(fieldOf(entry, 'name'), 'name');
  try {
    const asked = parseInput(expectedRequest, withAliases(plainValue(entry), {}));
    return { ...asked, name: clip(oneLine(redact(name ?? asked.request)), 200), line, must, must_not };
  } catch (error) {
    throw refuse(line, messageOf(error));
  }
}

/** None when there is no file. Any fault in it is an error that names the line. */
export function readExpectations({ root }: Repository): Expectation[] {
  if (!statOrNull(join(root, EXPECTATIONS_FILE))) return [];
  const decoded = decodeText(readInside(root, EXPECTATIONS_FILE, LIMITS.sourceBytes));
  if ('code' in decoded) throw refuse(decoded.line, decoded.message);
  const { root: tree, refusal } = parseYamlTree(decoded.text);
  if (refusal) throw refuse(refusal.line, refusal.message);
  if (tree.kind === 'empty') return [];
  requireMap(tree, 'the file', ['expectations']);
  const list = fieldOf(tree, 'expectations');
  if (!list || list.kind === 'empty') return [];
  if (list.kind !== 'list') throw refuse(list.line, 'expectations must be a list', 'Start each one with "- request:".');
  const most = REPLAY_LIMITS.expectations;
  if (list.items.length > most) throw refuse(list.line, `there are more than ${most} expectations`);
  return list.items.map(readEntry);
}
