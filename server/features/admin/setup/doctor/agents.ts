import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { recentHookProblems } from '#features/observe/agents/hook-log';
import { claude } from '#hosts/claude/host';
import { codex } from '#hosts/codex/host';
import type { Host } from '#hosts/host';
import { HOST_CHOICES, HOSTS } from '#hosts/registry';
import type { Repository } from '#memory/workspace/repository';
import { groupBy, isRecord, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { realPath } from '#platform/files';
import { VERSION } from '#platform/package';
import { findProgram, MCP_PROGRAM, PUT_ON_PATH } from '#platform/programs';
import { relativeInside } from '#platform/repo-path';
import { clip, oneLine, plural } from '#platform/text';
import { HostFiles } from '../host-files';
import { subfolderAdvice } from '../subfolders';
import { failure, fine, warning, type Finding } from './finding';

const INSTALL = `Run \`ctxkit install claude\`. The host may be ${HOST_CHOICES}.`;
const CLAUDE_LOCAL_SETTINGS = '.claude/settings.local.json';
const VERSION_TIMEOUT_MS = 10_000;

interface Place {
  title: string;
  label: string;
  /** Set when the host has only a part of what it needs. */
  gap?: { lacks: string; command: string };
}

/** Claude Code's value of a setting: the most local file that has one decides. */
function claudeSetting(root: string, read: (settings: Record<string, unknown>) => unknown): unknown {
  const [user, project] = [new HostFiles(claude, null), new HostFiles(claude, root)];
  const layers = [
    project.settingsAt(CLAUDE_LOCAL_SETTINGS),
    project.settingsAt(project.places.hooks),
    user.settingsAt(user.places.hooks),
  ];
  return layers.map((settings) => read(settings.objectAt([]))).find((value) => value !== undefined);
}

function isPluginIn({ enabledPlugins: plugins }: Record<string, unknown>): unknown {
  return Object.entries(isRecord(plugins) ? plugins : {}).find(([name]) => name.startsWith('ctxkit@'))?.[1];
}

/** Claude Code runs its own copy of a plugin, which upgrading the package leaves as it was. */
export function outdatedPlugin(root: string): string | undefined {
  if (claudeSetting(root, isPluginIn) !== true) return undefined;
  const user = new HostFiles(claude, null);
  const record = user.settingsAt(join(dirname(user.places.hooks), 'plugins/installed_plugins.json'));
  const isOutdated = (copy: unknown): boolean =>
    isRecord(copy) && copy.version !== VERSION && (copy.projectPath ?? root) === root;
  return Object.entries(record.objectAt(['plugins'])).find(
    ([name, copies]) => name.startsWith('ctxkit@') && [copies].flat().some(isOutdated),
  )?.[0];
}

function pluginPlaces(root: string): Place[] {
  const isEnabled = claudeSetting(root, isPluginIn);
  return isEnabled === true ? [{ title: claude.title, label: `${claude.title} (plugin)` }] : [];
}

/** `lackOf` gives null where nothing is installed, and an empty string where all is. */
function findPlaces(root: string, lackOf: (files: HostFiles) => string | null): Place[] {
  const places = HOSTS.flatMap((host) =>
    [root, null].flatMap((where): Place[] => {
      const lacks = lackOf(new HostFiles(host, where));
      if (lacks === null) return [];
      const command = `ctxkit install ${host.name}${where === null ? ' --global' : ''}`;
      const label = `${host.title} (${where === null ? 'global' : 'project'})`;
      return [{ title: host.title, label, gap: lacks === '' ? undefined : { lacks, command } }];
    }),
  );
  return [...pluginPlaces(root), ...places];
}

function versionOf(program: string): Promise<string> {
  return new Promise((resolve, reject) => {
    // Windows runs npm's scripts only through its shell.
    const shell = /\.(cmd|bat)$/i.test(program);
    const options = { timeout: VERSION_TIMEOUT_MS, shell };
    const child = execFile(shell ? `"${program}"` : program, ['--version'], options, (error, stdout, stderr) => {
      if (!error) return resolve(clip(oneLine(stdout), 40));
      const cause = clip(oneLine(stderr || error.message), 200);
      reject(new CtxkitError('unavailable', `${program} does not start: ${cause}`, { hint: PUT_ON_PATH }));
    });
    child.stdin?.end();
  });
}

/** Settings name the program without a path, so what counts is the one that PATH finds. */
async function judge(program: string, places: Place[], details: string[]): Promise<Finding> {
  const labels = places.map(({ label }) => label).join(', ');
  const path = findProgram(program);
  if (path === null) return failure(`Set up for ${labels}, but ${program} is not on PATH.`, PUT_ON_PATH);
  const version = await versionOf(path);
  if (version !== VERSION)
    return warning(`Agents run ${path}, whose version is "${version}" and not ${VERSION}.`, PUT_ON_PATH);

  const partial = places.find(({ gap }) => gap);
  if (partial?.gap) return warning(`${partial.label} lacks ${partial.gap.lacks}.`, `Run \`${partial.gap.command}\`.`);
  return fine(labels, details);
}

function hasOwnPlugin(): boolean {
  const user = new HostFiles(claude, null);
  return isPluginIn(user.settingsAt(user.places.hooks).objectAt([])) === true;
}

/** The hosts that would run no hooks if they were started in this folder. The root's settings do not reach it. */
function deafIn(folder: string | null, hosts: Host[]): Host[] {
  return hosts.filter((host) => {
    if (!host.install.needsRoot || (host === claude && hasOwnPlugin())) return false;
    return [null, folder].every((where) => new HostFiles(host, where).hookedEvents().length === 0);
  });
}

/** `folder` is where the person stands, and so may start an agent. */
export async function checkHooks({ root }: Repository, folder = root): Promise<Finding> {
  const places = findPlaces(root, (files) => {
    const hooked = files.hookedEvents();
    const missing = Object.keys(files.host.install.hooks).filter((event) => !hooked.includes(event));
    return hooked.length === 0 ? null : missing.join(', ');
  });
  if (places.length === 0) return warning('No agent has the hooks.', INSTALL);

  const byHost = groupBy(places, ({ title }) => title);
  if (byHost.has(claude.title) && claudeSetting(root, ({ disableAllHooks }) => disableAllHooks) === true)
    return warning('Claude Code has every hook switched off.', 'Remove disableAllHooks from its settings.');
  const details = byHost.has(codex.title) ? ['Codex runs them only once you have trusted them in /hooks.'] : [];
  const subfolder = relativeInside(root, realPath(folder)) ? folder : null;
  const deaf = deafIn(
    subfolder,
    HOSTS.filter(({ title }) => byHost.has(title)),
  );
  const finding = await judge('ctxkit', places, [...details, ...deaf.map(subfolderAdvice)]);
  if (finding.status !== 'ok' || subfolder === null || deaf.length === 0) return finding;
  const titles = deaf.map(({ title }) => title).join(' and ');
  return warning(`Started in this folder, ${titles} would run no hooks.`, deaf.map(subfolderAdvice).join(' '));
}

export async function checkMcp({ root }: Repository): Promise<Finding> {
  const places = findPlaces(root, (files) => {
    if (files.serverCommand()?.includes(MCP_PROGRAM)) return '';
    return files.hookedEvents().length > 0 ? 'the MCP server' : null;
  });
  if (places.length === 0) return warning('No agent has the MCP server.', INSTALL);
  // A host that has the server from one place needs it from no other.
  const served = unique(places.filter(({ gap }) => !gap).map(({ title }) => title));
  return judge(
    MCP_PROGRAM,
    places.filter(({ title, gap }) => !gap || !served.includes(title)),
    [],
  );
}

export function checkHookLog(repository: Repository): Finding {
  const problems = recentHookProblems(repository);
  if (problems.length === 0) return fine('No problems in the last week');
  const hint = 'The agent went on without facts. Mend any error above; these lines go after a week.';
  return warning(`The hooks logged ${plural(problems.length, 'recent problem')}.`, hint, problems);
}
