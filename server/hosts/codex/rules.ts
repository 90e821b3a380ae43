import { join } from 'node:path';
import { readTextOrNull } from '#platform/files';
import { userFolder, type RuleLoading, type SessionPlace } from '../rule-loading';

const FILES = ['AGENTS.override.md', 'AGENTS.md'];
const MOST_BYTES = /^\s*project_doc_max_bytes\s*=\s*(\d[\d_]*)/m;
const FALLBACKS = /^\s*project_doc_fallback_filenames\s*=\s*\[([^\]]*)\]/m;

/** It reads one file in a folder: the first of these that is there. */
function firstOf(names: string[]): RuleLoading['filesIn'] {
  return (exists) => names.filter(exists).slice(0, 1);
}

/** Both keys stand before any table. A TOML parser would take longer to load than a hook may spend on this. */
function topOf(path: string): string {
  return (readTextOrNull(path) ?? '')
    .split(/^\s*\[/m, 1)
    .join('')
    .replaceAll(/#.*/g, '');
}

/** The config nearest to where it began decides. */
function configured(place: SessionPlace): Partial<RuleLoading> {
  const folders = [userFolder(place, '.codex', 'sessions', 3), ...place.folders.map((each) => join(each, '.codex'))];
  const texts = folders.map((folder) => topOf(join(folder, 'config.toml')));
  const valueOf = (key: RegExp): string | undefined => texts.flatMap((text) => key.exec(text)?.[1] ?? []).at(-1);
  const [bytes, fallbacks] = [valueOf(MOST_BYTES), valueOf(FALLBACKS)?.match(/(?<=["'])[^"',/\\]+(?=["'])/g) ?? []];
  return {
    filesIn: firstOf([...FILES, ...fallbacks]),
    mostBytes: bytes === undefined ? rules.mostBytes : Number(bytes.replaceAll('_', '')),
  };
}

export const rules: RuleLoading = {
  filesIn: firstOf(FILES),
  loadsOnTouch: false,
  importDepth: 0,
  mostBytes: 32_768,
  configured,
};
