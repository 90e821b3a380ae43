import { unique } from '#platform/collections';
import { compileScope } from '#platform/globs';
import { stripControls } from '#platform/text';
import { countTokens } from '#platform/tokens';
import type { Fact, GonePath } from '../../fact';
import { bodyText } from '../../fact-text';
import { newWordings, replacePaths } from './rewrite';

/** What a rename changes about a fact: its wording in a pack, and the scope that it governs. */
export function retell(fact: Fact, gone: GonePath[]): Pick<Fact, 'retold' | 'patterns'> {
  const follow = (text: string): string => replacePaths(text, newWordings(fact.folder, gone));
  const content = stripControls(follow(fact.content));
  return {
    retold: gone.some(({ newPath }) => newPath) ? { content, tokens: countTokens(bodyText(content)) } : undefined,
    patterns: compileScope(fact.folder, unique([...fact.globs, ...fact.globs.map(follow)])),
  };
}
