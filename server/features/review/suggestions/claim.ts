import { termsOf } from '#platform/words';
import type { Section } from '#shared/vocabulary';
import { NEGATION } from './finding';

/** What a fact says, in a form that can be compared. */
export interface Claim {
  terms: Set<string>;
  /** Its numbers and negations. Facts that differ in these disagree, and neither stands for the other. */
  qualifiers: string;
}

const QUALIFIER = /\d+|\b(?:before|after|above|below)\b/g;

/** A contract's name is no part of what it says. */
export function statementOf(section: Section, entryId: string, content: string): string {
  return section === 'contracts' ? content.slice(entryId.length + 2) : content;
}

export function claimOf(statement: string): Claim {
  const negations = statement.match(new RegExp(NEGATION, 'gi'))?.length ?? 0;
  return {
    terms: termsOf(statement),
    qualifiers: [negations, ...(statement.toLowerCase().match(QUALIFIER) ?? [])].join(' '),
  };
}

export function saysAllOf(fuller: Claim, lesser: Claim): boolean {
  return (
    fuller.terms.size >= lesser.terms.size &&
    fuller.qualifiers === lesser.qualifiers &&
    [...lesser.terms].every((term) => fuller.terms.has(term))
  );
}
