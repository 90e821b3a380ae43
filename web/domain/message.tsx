import type { ReactNode } from 'react';
import { AppLink, conflictPath, proposalPath } from './links';

const ID = /\b((?:prop|conflict|rev)_[0-9a-f]{16})\b/;
/** "There is no conflict ID" has nothing to link to. */
const MISSING = new RegExp(`\\bno (proposal|conflict|revision) ${ID.source}`, 'g');
const KINDS: Record<string, [noun: string, pathOf?: (id: string) => string]> = {
  prop: ['proposal', proposalPath],
  conflict: ['conflict', conflictPath],
  rev: ['revision'],
};

/** A sentence from the server, which is also written for a terminal. Each id in it becomes words, and a link. */
export function Message({ text }: { text: string }): ReactNode {
  const parts = text.replaceAll(MISSING, 'no such $1').split(ID);
  return parts.map((part, index) => {
    const [noun, pathOf] = (index % 2 === 1 && KINDS[part.replace(/_.*/, '')]) || [];
    if (noun === undefined) return part;
    const words = `${/(^|[.!?] )$/.test(parts[index - 1] ?? '') ? 'This' : 'this'} ${noun}`;
    return pathOf ? (
      <AppLink key={index} to={pathOf(part)} className="underline">
        {words}
      </AppLink>
    ) : (
      words
    );
  });
}

/** A hint about a flag, or about a command for one item, is for a terminal. A page has a control for it. */
export function isForTerminal(hint: string): boolean {
  return ID.test(hint) || /(^| )--[a-z]/.test(hint.replaceAll(/`[^`]*`/g, ''));
}
