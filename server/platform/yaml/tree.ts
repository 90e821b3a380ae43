import * as yaml from 'yaml';
import { LIMITS } from '#shared/limits';
import { lineAt, type Refusal } from '../text';
import { restoreFirstWords, strayTag } from './marks';

/** YAML with aliases resolved and each value's line. Scalars stay as written, so `12e4567` is not a number. */
export type YamlNode = { endLine: number } & (
  | { kind: 'empty'; line: number; comment?: string }
  | { kind: 'text'; line: number; value: string; bare: boolean; comment?: string; tag?: string }
  | { kind: 'list'; line: number; items: YamlNode[] }
  | { kind: 'map'; line: number; fields: YamlField[] }
);

export interface YamlField {
  key: string;
  line: number;
  value: YamlNode;
}

export interface YamlTree {
  /** With a refusal, this is only as much as could be made out. */
  root: YamlNode;
  refusal: Refusal | null;
  /** The syntax behind `root`, for its source ranges. */
  document: yaml.Document;
}

const CAUSES: Partial<Record<yaml.ErrorCode, string>> = {
  TAB_AS_INDENT: 'is indented with a tab; YAML needs spaces',
  MULTIPLE_DOCS: 'starts a second YAML document; remove the `---` line',
  BLOCK_AS_IMPLICIT_KEY: 'has ": " inside an unquoted value; put the value in quotes',
  RESOURCE_EXHAUSTION: 'is nested too deeply',
};

/** A value whose first character makes it an alias, a tag or an anchor. */
const MARKED_VALUE = /^\s*(?:- +(?:[\w-]+: +)?|[\w-]+: +)([*!&])/;

function markCause(text: string, line: number): string | undefined {
  const mark = MARKED_VALUE.exec(text.split('\n', line).at(-1) ?? '')?.[1];
  return mark && `has a value that starts with "${mark}"; put it in quotes`;
}

function syntaxRefusal(text: string, document: yaml.Document): Refusal | null {
  const error = document.errors.find(({ code }) => code === 'TAB_AS_INDENT') ?? document.errors[0];
  if (!error) return null;
  const line = lineAt(text, error.pos[0]);
  const message =
    CAUSES[error.code] ?? markCause(text, line) ?? `is not valid YAML: ${error.message.split('\n')[0]?.slice(0, 120)}`;
  return { code: 'INVALID_YAML', line, message };
}

/** The line of git's first conflict marker, if the text holds a whole conflict. */
export function mergeMarkerRefusal(text: string): Refusal | null {
  const start = text.search(/^<{7}( |$)/m);
  if (start === -1 || !/^>{7}( |$)/m.test(text)) return null;
  return {
    code: 'MERGE_MARKERS',
    line: lineAt(text, start),
    message: 'has git merge conflict markers; finish the merge',
  };
}

/** Marks of text pasted from a page or a chat. YAML's own complaint about them would name something else. */
function pastedRefusal(text: string): Refusal | null {
  if (/^\s*```/.test(text))
    return { code: 'INVALID_YAML', line: 1, message: 'is inside a Markdown code fence; remove the ``` lines' };
  const space = text.search(/^(?:[ -]*\w[\w-]*:| *-| *)\u00A0/m);
  if (space === -1) return null;
  return {
    code: 'INVALID_YAML',
    line: lineAt(text, space),
    message: 'has a no-break space where YAML needs an ordinary one',
  };
}

class TreeBuilder {
  refusal: Refusal | null = null;
  private readonly anchors = new Map<string, yaml.Node>();
  private readonly lines: yaml.LineCounter;
  private aliasedSize = 0;

  constructor(lines: yaml.LineCounter) {
    this.lines = lines;
  }

  private refuse(code: string, line: number, message: string): YamlNode {
    this.refusal ??= { code, line, message };
    return { kind: 'empty', line, endLine: line };
  }

  build(node: unknown, fallbackLine: number, depth: number, aliasLine: number | null): YamlNode {
    if (!yaml.isNode(node)) return { kind: 'empty', line: fallbackLine, endLine: fallbackLine };
    const line = aliasLine ?? this.lines.linePos(node.range?.[0] ?? 0).line;
    if (aliasLine !== null) this.aliasedSize += 10 + (yaml.isScalar(node) ? String(node.value).length : 0);
    if (this.aliasedSize > LIMITS.aliasedCharacters)
      return this.refuse('ALIAS_LIMIT', line, 'has aliases that expand too far');
    if (depth > LIMITS.yamlDepth)
      return this.refuse('INVALID_YAML', line, 'is nested too deeply, or an alias holds itself');
    if (yaml.isAlias(node)) {
      const target = this.anchors.get(node.source);
      if (target) return this.build(target, line, depth + 1, line);
      return this.refuse('INVALID_YAML', line, 'has a value that starts with "*"; put it in quotes');
    }
    if (node.anchor && aliasLine === null) this.anchors.set(node.anchor, node);
    // A block's range takes in the comments after it, so it ends where its last member does.
    const endLine = aliasLine ?? Math.max(line, this.lines.linePos((node.range?.[1] ?? 1) - 1).line);
    if (yaml.isSeq(node)) {
      const items = node.items.map((item) => this.build(item, line, depth + 1, aliasLine));
      return { kind: 'list', line, endLine: node.flow ? endLine : (items.at(-1)?.endLine ?? line), items };
    }
    if (yaml.isMap(node)) {
      const fields = this.fields(node, line, depth + 1, aliasLine);
      const last = fields.reduce((most, { value }) => Math.max(most, value.endLine), line);
      return { kind: 'map', line, endLine: node.flow ? endLine : last, fields };
    }
    const value = typeof node.value === 'string' ? node.value : (node.source ?? '');
    const isNull = node.type === 'PLAIN' && /^(|~|null|Null|NULL)$/.test(value);
    const comment = node.comment ?? undefined;
    if (isNull) return { kind: 'empty', line, endLine: line, comment };
    return { kind: 'text', line, endLine, value, bare: node.type === 'PLAIN', comment, tag: strayTag(node) };
  }

  private fields(map: yaml.YAMLMap, line: number, depth: number, aliasLine: number | null): YamlField[] {
    const own = new Map<string, YamlField>();
    const merged: YamlField[] = [];
    for (const pair of map.items) {
      const keyNode = this.build(pair.key, line, depth, aliasLine);
      const key = keyNode.kind === 'text' ? keyNode.value : '';
      const value = this.build(pair.value, keyNode.line, depth, aliasLine);
      const first = own.get(key);
      if (key === '<<') {
        const maps = value.kind === 'list' ? value.items : [value];
        merged.push(...maps.flatMap((item) => (item.kind === 'map' ? item.fields : [])));
      } else if (first) {
        this.refuse('DUPLICATE_KEY', keyNode.line, `has the duplicate key "${key}" (first on line ${first.line})`);
      } else {
        own.set(key, { key, line: keyNode.line, value });
      }
    }
    for (const field of merged) if (!own.has(field.key)) own.set(field.key, field);
    return [...own.values()];
  }
}

/** The library reports a stack that overflows while it composes, but not one that does while it parses. */
function parseDocument(text: string, options: Parameters<typeof yaml.parseDocument>[1]): yaml.Document {
  try {
    const document = yaml.parseDocument(text, options);
    restoreFirstWords(text, document);
    return document;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const empty = new yaml.Document();
    empty.errors.push(new yaml.YAMLParseError([0, 0], 'RESOURCE_EXHAUSTION', error.message));
    return empty;
  }
}

export function parseYamlTree(text: string, keepSourceTokens = false): YamlTree {
  const lineCounter = new yaml.LineCounter();
  // The library's own check for duplicate keys is quadratic, and does not name the key.
  const options = { schema: 'failsafe', lineCounter, uniqueKeys: false, prettyErrors: false, keepSourceTokens };
  const document = parseDocument(text, options);
  const builder = new TreeBuilder(lineCounter);
  const root = builder.build(document.contents, 1, 0, null);
  return {
    root,
    document,
    refusal: mergeMarkerRefusal(text) ?? pastedRefusal(text) ?? syntaxRefusal(text, document) ?? builder.refusal,
  };
}

export function fieldOf(node: YamlNode | undefined, key: string): YamlNode | undefined {
  return node?.kind === 'map' ? node.fields.find((field) => field.key === key)?.value : undefined;
}

/** The plain value of a node. Scalars are strings. */
export function plainValue(node: YamlNode): unknown {
  if (node.kind === 'list') return node.items.map(plainValue);
  if (node.kind === 'map') return Object.fromEntries(node.fields.map(({ key, value }) => [key, plainValue(value)]));
  return node.kind === 'text' ? node.value : null;
}

export function commentsIn(text: string): string[] {
  return [...new yaml.Lexer().lex(text)].filter((token) => token.startsWith('#')).map((comment) => comment.trimEnd());
}
