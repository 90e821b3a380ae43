import { claude } from '#hosts/claude/host';
import { HOSTS } from '#hosts/registry';
import type { Repository } from '#memory/workspace/repository';
import { unique } from '#platform/collections';
import { hasOutdatedHooks, hasWarmHooks } from '../hook-entries';
import { HostFiles } from '../host-files';
import { outdatedPlugin } from './agents';
import { fine, warning, type Finding } from './finding';

function isWarm(files: HostFiles): boolean {
  return files.warmPlace !== undefined && hasWarmHooks(files.settingsAt(files.warmPlace));
}

/** Whether a new `install` would save an agent the start of a process at each tool call. */
export function checkHookSpeed({ root }: Repository): Finding {
  const slow: string[] = [];
  const plugin = outdatedPlugin(root);
  const outdated = plugin ? [{ host: claude, command: `\`claude plugin update ${plugin}\`` }] : [];
  for (const host of HOSTS.filter(({ install }) => install.template === undefined)) {
    const [project, user] = [new HostFiles(host, root), new HostFiles(host, null)];
    const command = (files: HostFiles): string => `\`ctxkit install ${host.name}${files === user ? ' --global' : ''}\``;
    if (isWarm(project) && project.warmObjection !== null)
      return warning(
        `${project.warmPlace} has hooks that should go. ${project.warmObjection}`,
        `Run ${command(project)} again.`,
      );
    const hooked = [project, user].filter((files) => files.hookedEvents().length > 0);
    for (const files of hooked.filter((each) => hasOutdatedHooks(each.settingsAt(each.places.hooks), host)))
      outdated.push({ host, command: command(files) });
    const faster = [project, user].find((files) => files.warmPlace !== undefined && files.warmObjection === null);
    if (hooked.length > 0 && faster && ![project, user].some(isWarm))
      slow.push(`${host.title} starts a process for each tool call. After ${command(faster)} it would not.`);
  }
  if (outdated.length > 0) {
    const [titles, commands] = [unique(outdated.map(({ host }) => host.title)), outdated.map(({ command }) => command)];
    const problem = `${titles.length > 1 ? 'have' : 'has'} the hooks of an earlier release`;
    const gain = outdated.some(({ host }) => host.install.warm) ? ' A new install would be faster.' : '';
    return warning(`${titles.join(', ')} ${problem}.${gain}`, `Run ${commands.join(', ')}.`);
  }
  return fine(slow.length > 0 ? 'A new install would be faster' : 'No install would be faster', slow);
}
