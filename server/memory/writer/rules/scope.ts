import { CtxkitError } from '#platform/errors';
import { globFault } from '#platform/globs';
import { nameOf } from '#platform/repo-path';
import { formatNamed, sourceAt } from '../../sources/formats';
import { parseRuleText, type RuleText } from './rule-text';

const asList = (key: string, globs: string[]): string =>
  [`${key}:`, ...globs.map((glob) => `  - ${JSON.stringify(glob)}`)].join('\n');

/** The front matter with which each host loads a file: for some files, and for all work. */
const FRONT_MATTER: Record<string, { scoped: (globs: string[]) => string; always?: string }> = {
  'claude-rules': { scoped: (globs) => asList('paths', globs) },
  cline: { scoped: (globs) => asList('paths', globs) },
  continue: { scoped: (globs) => asList('globs', globs) },
  cursor: { scoped: (globs) => `globs: ${globs.join(',')}\nalwaysApply: false`, always: 'alwaysApply: true' },
  windsurf: { scoped: (globs) => `trigger: glob\nglobs: ${globs.join(',')}`, always: 'trigger: always_on' },
  'copilot-instructions': { scoped: (globs) => `applyTo: ${JSON.stringify(globs.join(','))}`, always: 'applyTo: "**"' },
  kiro: { scoped: (globs) => `inclusion: fileMatch\n${asList('fileMatchPattern', globs)}` },
};

function frontMatterFor(path: string, globs: string[]): string | undefined {
  // `.windsurfrules` and its like are one file for all work.
  const forms = nameOf(path).startsWith('.') ? undefined : FRONT_MATTER[formatNamed(sourceAt(path)?.format ?? '').name];
  if (globs.length === 0) return forms?.always;
  if (!forms) {
    throw new CtxkitError('invalid', `${path} cannot be limited to some paths.`, {
      hint: 'Leave out `paths`, or name a file such as .claude/rules/NAME.md.',
    });
  }
  for (const glob of globs) {
    const fault = /[\r\n]/.test(glob) ? 'a glob is one line' : globFault(glob, 'scope')?.message;
    if (fault) throw new CtxkitError('invalid', `The paths of ${path} cannot be used: ${fault}.`);
  }
  return forms.scoped(globs);
}

/** The file, ready for rules that apply to these globs. One that has text is never given another scope. */
export function withScope(file: RuleText, globs: string[], lineEnd: string): RuleText {
  const isEmpty = file.text.trim() === '';
  if (!isEmpty && globs.length === 0) return file;
  const lines = frontMatterFor(file.path, globs);
  if (lines === undefined) return file;
  const scoped = parseRuleText(file.path, `---\n${lines}\n---\n`.replaceAll('\n', lineEnd));
  if (isEmpty) return scoped;
  const [has, wanted] = [file, scoped].map(({ traits }) => traits.globs.toSorted().join(', '));
  if (has === wanted) return file;
  throw new CtxkitError('conflict', `${file.path} applies to ${has || 'all files'}, and not to ${wanted}.`, {
    hint: 'Name a new file, or leave out `paths`.',
  });
}
