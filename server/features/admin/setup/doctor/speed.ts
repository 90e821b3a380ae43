import { HOSTS } from '#hosts/registry';
import type { Repository } from '#memory/workspace/repository';
import { hasOutdatedHooks, hasWarmHooks } from '../hook-entries';
import { HostFiles } from '../host-files';
import { fine, warning, type Finding } from './finding';

function isWarm(files: HostFiles): boolean {
  return files.warmPlace !== undefined && hasWarmHooks(files.settingsAt(files.warmPlace));
}

/** Whether a new `install` would save an agent the start of a process at each tool call. */
export function checkHookSpeed({ root }: Repository): Finding {
  const slow: string[] = [];
  for (const host of HOSTS.filter(({ install }) => install.warm)) {
    const [project, user] = [new HostFiles(host, root), new HostFiles(host, null)];
    const command = (files: HostFiles): string => `\`ctxkit install ${host.name}${files === user ? ' --global' : ''}\``;
    if (isWarm(project) && project.warmObjection !== null)
      return warning(
        `${project.warmPlace} has hooks that should go. ${project.warmObjection}`,
        `Run ${command(project)} again.`,
      );
    const hooked = [project, user].filter((files) => files.hookedEvents().length > 0);
    const outdated = hooked.find((files) => hasOutdatedHooks(files.settingsAt(files.places.hooks), host));
    if (outdated)
      return warning(
        `${host.title} has the hooks of an earlier release, which are slower.`,
        `Run ${command(outdated)}.`,
      );
    const faster = [project, user].find((files) => files.warmPlace !== undefined && files.warmObjection === null);
    if (hooked.length > 0 && faster && ![project, user].some(isWarm))
      slow.push(`${host.title} starts a process for each tool call. After ${command(faster)} it would not.`);
  }
  return fine(slow.length > 0 ? 'A new install would be faster' : 'No install would be faster', slow);
}
