import type { ChangeSection } from '#shared/ctx';
import type { DriftReason } from '#shared/drift';
import type { Opposition } from '#shared/neighbours';
import type { Matched } from '#shared/packs';
import type { OmissionReason, ReasonCode, Section, Signal } from '#shared/vocabulary';
import { plural } from '../ui/format';

// Codes are for JSON. These are what people read.

export const SECTION_NAMES: Record<Section | ChangeSection, string> = {
  tags: 'tag',
  refs: 'ref',
  summary: 'summary',
  contracts: 'contract',
  key_files: 'key file',
  decisions: 'decision',
  gotchas: 'gotcha',
  commands: 'command',
  rules: 'rule',
  outline: 'outline',
  history: 'recent change',
  document: 'document',
  work: 'work item',
};

export const OMISSIONS: Record<OmissionReason, string> = {
  BUDGET_EXCEEDED: 'Over budget',
  HOST_LIMIT: 'Over host limit',
  LOW_SCORE: 'Weak match',
  ALREADY_SENT: 'Already sent',
  HOST_LOADED: 'Host loads it',
  HOST_EXCLUDED: 'Excluded by the host',
  OTHER_HOST: 'For another host',
  OUT_OF_SCOPE: 'Out of scope',
  OVERRIDDEN: 'Overridden',
  SUPERSEDED: 'Superseded',
  DUPLICATE: 'Duplicate',
  STALE: 'Stale',
  MUTED: 'Muted',
  IGNORED: 'Ignored',
};

export const OPPOSITIONS: Record<Opposition, string> = {
  reverse: 'Says the opposite',
  number: 'Gives another number',
  command: 'One forbids the other’s command',
};

export const DRIFT_NAMES: Record<DriftReason, string> = {
  file_deleted: 'Path is gone',
  file_renamed: 'Renamed',
  anchor_changed: 'Anchor changed',
  symbol_missing: 'Symbol gone',
  script_missing: 'Script gone',
  package_missing: 'Package gone',
  dead_ref: 'Dead ref',
  file_modified: 'Changed since verified',
  expired: 'Due for another look',
};

export const SIGNAL_NAMES: Record<Signal, string> = {
  text: 'Words of the request',
  path: 'File named or matched',
  commits: 'Similar commits',
  scope: 'Covers the likely files',
  locality: 'Near the working folder',
  refs: 'Reached by a ref',
  tags: 'Tags',
  recency: 'Recently changed',
  section: 'Kind of fact',
};

const fileName = (path = ''): string => /[^/]+\/?$/.exec(path)?.[0] ?? '';

const REASONS: Record<ReasonCode, (matched: Matched) => string> = {
  CONTRACT_REQUIRED: ({ scope, tags }) =>
    scope ? `Contract covers \`${scope}\`` : tags ? `Contract for “${tags[0]}”` : 'Contract covers this work',
  PINNED: () => 'Pinned',
  FILE_MATCH: ({ file }) => `About \`${fileName(file)}\``,
  TEXT_MATCH: ({ words = [] }) =>
    `Matches ${words
      .slice(0, 3)
      .map((word) => `“${word}”`)
      .join(', ')}`,
  SIMILAR_COMMIT: ({ commits = 1, file }) => `${plural(commits, 'similar commit')} touched \`${fileName(file)}\``,
  TAG_MATCH: ({ tags = [] }) => `Tag \`${tags.join(', ')}\``,
  SCOPE_MATCH: ({ scope }) => (scope ? `Covers \`${scope}\`` : 'Rule for the whole repository'),
  LOCALITY_HIGH: () => 'Near the working folder',
  DEPENDENCY_GRAPH: ({ ref }) => `Referenced by \`${ref}\``,
  RECENT_EDIT: () => 'Its file changed recently',
  INDEX_SELECTED: () => 'Chosen by the index',
  HISTORY_RELEVANT: () => 'A recent change to memory',
  DEEP_READ: () => 'Read from the file: no fact covers it',
  LOADED: ({ why }) => why ?? 'Loaded on request',
};

/** Strongest first, in Markdown. */
export function reasonsInWords({ reason_codes, matched }: { reason_codes: ReasonCode[]; matched: Matched }): string[] {
  const saysMore = (code: ReasonCode): boolean => code !== 'SCOPE_MATCH' || !reason_codes.includes('CONTRACT_REQUIRED');
  return reason_codes.filter(saysMore).map((code) => REASONS[code](matched));
}

export function scoreOf(score: number): number {
  return Math.round(score * 100);
}
