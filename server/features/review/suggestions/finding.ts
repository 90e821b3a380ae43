import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { isNamedBy } from '#memory/fact-keys';
import { isCtxPath } from '#memory/sources/formats';
import type { EntryValue } from '#shared/proposals';
import type { SuggestedAction, Suggestion } from '#shared/suggestions';
import { CTX_SECTIONS, type CtxSection } from '#shared/vocabulary';

/** Sessions are counted rather than packs, so that one long or odd session cannot make a case alone. */
export const FEWEST_SESSIONS = 8;

/** The new text of a file stays on the server, since the file may hold a secret. */
export type Remedy =
  | Exclude<SuggestedAction, { type: 'rewrite' }>
  | { type: 'rewrite'; ctx_path: string; text: string };

/** A suggestion before it has an id. */
export interface Finding
  extends
    Pick<Suggestion, 'kind' | 'title' | 'reason' | 'counts'>,
    Partial<Pick<Suggestion, 'place' | 'loaded_with' | 'quotes'>> {
  action: Remedy;
  facts: Fact[];
  /** All that it would change, where those are too many to show. */
  covers?: Fact[];
  /** Dismissing it holds for as long as this stays the same. By default, as long as its facts and its action do. */
  topic?: string[];
}

/** An agent that obeys "never touch X" leaves nothing about X behind. */
export const NEGATION =
  /\b(?:never|not|no|nobody|without|avoid|cannot|forbidden|instead of|rather than|nicht|nie|kein\w*|jamais|pas|nunca|não)\b|n['’]t\b|[不勿禁别]|ない|ません/i;

/** A person has decided about these. */
export function isGuarded(fact: Fact, { config }: Memory): boolean {
  const profiles = [config.files.workspace, config.files.global].flatMap((file) => file?.agents ?? []);
  const pins = [...config.all('pins'), ...profiles.flatMap(({ values }) => values.pins ?? [])];
  return fact.locked || fact.pinned || isNamedBy(fact, pins);
}

/** A step holds up its procedure, and a prohibition or a checked rule is at work even when nothing shows. */
export function mustBeKept({ content, check, written }: Fact): boolean {
  return /^\d+[.)]\s/.test(content) || NEGATION.test(content) || (check ?? written?.own) !== undefined;
}

function writableSection({ source, section, entryId }: Fact): CtxSection | undefined {
  // An entry that is in its file twice cannot be named in an operation.
  if (!isCtxPath(source) || /~\d+$/.test(entryId)) return undefined;
  return CTX_SECTIONS.find((name) => name === section);
}

/** Null for a fact that ctxkit cannot write. */
export function toUpdate(fact: Fact, value: EntryValue): Remedy | null {
  const section = writableSection(fact);
  if (!section || section === 'summary' || section === 'commands') return null;
  const operation = { op: 'update', section, key: fact.entryId, base: fact.id, value } as const;
  return { type: 'propose', ctx_path: fact.source, operations: [operation] };
}

export function toRetire(fact: Fact): Remedy {
  // A mute would not stop the host from loading the line.
  const section = fact.section === 'rules' ? fact.section : writableSection(fact);
  if (!section) return { type: 'mute', key: fact.key };
  const operation = { op: 'remove', section, key: fact.entryId, base: fact.id } as const;
  return { type: 'propose', ctx_path: fact.source, operations: [operation] };
}

export function listOf(words: string[]): string {
  return words.map((word) => `\`${word}\``).join(' and ');
}

/** Whether an agent that made use of the fact would be seen to, by editing its file or running its command. */
export function leavesEvidence(fact: Fact): boolean {
  const { section, files, commands, isOrder } = fact;
  if (section === 'commands') return true;
  if (section === 'key_files') return files.length > 0 && !mustBeKept(fact);
  const isDescription = section === 'gotchas' || (section === 'rules' && !isOrder);
  return isDescription && !mustBeKept(fact) && (commands.length > 0 || files.some((path) => !path.endsWith('/')));
}
