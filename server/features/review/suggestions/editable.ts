import type { Memory } from '#memory/catalog/refresh';
import { isCtxPath } from '#memory/sources/formats';
import { generatedNotice } from '#memory/writer/rules/generated';
import { CtxkitError } from '#platform/errors';
import { parseMarkdown } from '#platform/markdown/document';
import { isEditable, resolveSource } from '../changes/proposals/open';
import { readRuleText } from './rules/sections';

/** Whether a change to this source can be offered. Opening a rule file for editing would read all of its facts again. */
export function takesChanges(memory: Memory, path: string): boolean {
  if (isCtxPath(path)) return isEditable(memory, path);
  try {
    const markdown = parseMarkdown(readRuleText(memory.repository.root, path));
    return resolveSource(memory, path) === path && generatedNotice({ layout: { markdown } }) === null;
  } catch (error) {
    if (error instanceof CtxkitError) return false;
    throw error;
  }
}
