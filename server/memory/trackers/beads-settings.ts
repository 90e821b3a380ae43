import { join, resolve } from 'node:path';
import { readInside, realPath, statOrNull } from '#platform/files';
import { parseObject } from '#platform/json-text';
import { childOf, joinInside } from '#platform/repo-path';
import { LIMITS } from '#shared/limits';

// Beads keeps its issues in a database. What ctxkit reads is an export of it, and these files say where and how fresh.

function textOf(base: string, root: string, name: string): string {
  const bytes = readInside(base, childOf(root, name), LIMITS.sourceBytes);
  return 'code' in bytes ? '' : bytes.toString();
}

/** Written as `export.auto: true`, or under `export:`. Every hook comes here, and cannot wait for a YAML parser. */
function exportSetting(base: string, root: string, key: 'auto' | 'path'): string | undefined {
  const text = textOf(base, root, 'config.yaml').replaceAll(/(^|[ \t])#.*|["'\r]/gm, '');
  const [, inline, block] = /^export:[ \t]*(?:\{(.*)\}|((?:\n(?:[ \t].*)?)*))/m.exec(text) ?? [];
  const valueIn = (lines: string, name: string): string | undefined =>
    new RegExp(`^${name}:(.*)`, 'm').exec(lines)?.[1]?.trim() || undefined;
  return valueIn(text, `export\\.${key}`) ?? valueIn(inline?.replaceAll(',', '\n') ?? block ?? '', `[ \\t]*${key}`);
}

/** The export's repository path. Null when the settings put it outside the repository. */
export function exportPath(base: string, root: string): string | null {
  return joinInside(root, exportSetting(base, root, 'path') ?? 'issues.jsonl');
}

/** The folder that this one stands in for, as in a worktree. Absolute, and null when there is none. */
export function redirectOf(base: string, root: string): string | null {
  const target = /^[ \t]*([^#\s].*)/m.exec(textOf(base, root, 'redirect'))?.[1]?.trim();
  return target === undefined ? null : realPath(resolve(base, root, '..', target));
}

/** The day on which the export was written, if nothing says that Beads keeps it up to date. */
export function unkeptSince(base: string, root: string): string | null {
  const { backend, database } = parseObject(textOf(base, root, 'metadata.json')) ?? {};
  const [auto, path] = [exportSetting(base, root, 'auto')?.toLowerCase(), exportPath(base, root)];
  const isKept = auto === undefined ? backend !== 'dolt' && database !== 'dolt' : /^(true|on|yes|1)$/.test(auto);
  return isKept || path === null ? null : (statOrNull(join(base, path))?.mtime.toISOString().slice(0, 10) ?? null);
}

export function howToExport(path: string): string {
  return `Run \`bd export -o ${path}\`, and \`bd config set export.auto true\` to keep it up to date.`;
}
