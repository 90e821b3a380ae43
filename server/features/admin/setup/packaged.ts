import { readFileSync } from 'node:fs';
import { listOrEmpty } from '#platform/files';
import { packagePath } from '#platform/package';

const MARK = 'Written by `ctxkit install`, which replaces it. Delete this line to keep your own edits.';

/** The plugin's skills, each marked as a copy. */
export function packagedSkills(): { name: string; text: string }[] {
  const folder = packagePath('server', 'plugin', 'skills');
  return listOrEmpty(folder).map((name) => ({
    name,
    text: `${readFileSync(`${folder}/${name}/SKILL.md`, 'utf8')}\n<!-- ${MARK} -->\n`,
  }));
}

/** A file of hooks that is installed whole. It bears the mark already. */
export function packagedHooks(name: string): string {
  return readFileSync(packagePath('server', 'plugin', 'hosts', name), 'utf8');
}

export function isOurCopy(text: string): boolean {
  return text.includes(MARK);
}
