import { isDeepStrictEqual } from 'node:util';
import { HOOK_TOOL, type Host } from '#hosts/host';
import { isRecord } from '#platform/collections';
import { hookLines, isOurLine } from './hook-line';
import type { JsonSettings } from './json-settings';

// These hosts have one shape: hooks > event > groups > hooks > { command }.

interface Entry {
  event: string;
  group: number;
  index: number;
  isAlone: boolean;
  hook: Record<string, unknown>;
}

function entriesOf(settings: JsonSettings): Entry[] {
  return Object.entries(settings.objectAt(['hooks'])).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((each: unknown, group) => {
      const hooks: unknown[] = isRecord(each) && Array.isArray(each.hooks) ? each.hooks : [];
      return hooks.flatMap((hook, index) =>
        isRecord(hook) ? { event, group, index, isAlone: hooks.length === 1, hook } : [],
      );
    }),
  );
}

function commandOf({ hook }: Entry): string {
  return typeof hook.command === 'string' ? hook.command : '';
}

/** Each hook that runs ctxkit, whoever wrote it. */
function commandEntries(settings: JsonSettings, host: Host): Entry[] {
  const runsCtxkit = new RegExp(String.raw`\bctxkit(\.cjs)?["']? hook ${host.name}\b`);
  return entriesOf(settings).filter((entry) => runsCtxkit.test(commandOf(entry)));
}

function warmEntries(settings: JsonSettings): Entry[] {
  return entriesOf(settings).filter(({ hook }) => hook.type === 'mcp_tool' && hook.tool === HOOK_TOOL);
}

function removeEntries(settings: JsonSettings, entries: Entry[]): void {
  for (const { event, group, index, isAlone } of entries.toReversed())
    settings.remove(['hooks', event, group, ...(isAlone ? [] : ['hooks', index])]);
}

function append(settings: JsonSettings, event: string, group: object): void {
  settings.add(['hooks', event, settings.listAt(['hooks', event]).length], group);
}

function groupOf({ install: { hooks, matchers } }: Host, event: string, hook: object): { hooks: object[] } {
  const only = matchers?.[event] && { matcher: matchers[event] };
  return { ...only, hooks: [{ ...hook, timeout: hooks[event] }] };
}

export function hookGroup(host: Host, event: string): object {
  return groupOf(host, event, { ...host.install.hookFields, type: 'command', ...hookLines(host, event) });
}

/** Sends the event to the MCP server that the host knows by this name. */
export function warmGroup(host: Host, event: string, server = 'ctxkit'): { hooks: object[] } {
  const fields = (host.install.warm?.fields[event] ?? []).map((field) => [field, `\${${field}}`]);
  const input: unknown = { host: host.name, ...Object.fromEntries(fields) };
  return groupOf(host, event, { type: 'mcp_tool', server, tool: HOOK_TOOL, input });
}

export function hookedEvents(settings: JsonSettings, host: Host): string[] {
  return commandEntries(settings, host).map(({ event }) => event);
}

/** Those with a line of an earlier release, which fails on Windows and always starts a process. */
function outdatedEntries(settings: JsonSettings, host: Host): Entry[] {
  return commandEntries(settings, host).filter((entry) => {
    const [{ event }, command] = [entry, commandOf(entry)];
    return event in host.install.hooks && isOurLine(host, event, command) && command !== hookLines(host, event).command;
  });
}

export function hasOutdatedHooks(settings: JsonSettings, host: Host): boolean {
  return outdatedEntries(settings, host).length > 0;
}

/** An event that already runs ctxkit keeps its entry, with whatever the user changed in it. */
export function addHooks(settings: JsonSettings, host: Host): void {
  for (const { event, group, index, isAlone } of outdatedEntries(settings, host)) {
    const [path, matcher] = [['hooks', event, group], host.install.matchers?.[event]];
    for (const [field, line] of Object.entries(hookLines(host, event)))
      settings.set([...path, 'hooks', index, field], line);
    if (matcher && isAlone && settings.at([...path, 'matcher']) === undefined)
      settings.add([...path, 'matcher'], matcher);
  }
  const hooked = hookedEvents(settings, host);
  for (const event of Object.keys(host.install.hooks).filter((each) => !hooked.includes(each)))
    append(settings, event, hookGroup(host, event));
}

/** Returns warnings. A command that the user has rewritten may do more than run ctxkit, so it stays. */
export function removeHooks(settings: JsonSettings, host: Host): string[] {
  const ours = commandEntries(settings, host).filter((entry) => isOurLine(host, entry.event, commandOf(entry)));
  removeEntries(settings, ours);
  return hookedEvents(settings, host).map(
    (event) => `${settings.name}: the ${event} hook runs ctxkit with a command of your own, so it was kept`,
  );
}

export function hasWarmHooks(settings: JsonSettings): boolean {
  return warmEntries(settings).length > 0;
}

export function removeWarmHooks(settings: JsonSettings): void {
  removeEntries(settings, warmEntries(settings));
}

/** They name the fields that this release reads, so any that differ are written anew. */
export function addWarmHooks(settings: JsonSettings, host: Host): void {
  const events = Object.keys(host.install.warm?.fields ?? {});
  const present = Object.fromEntries(warmEntries(settings).map(({ event, hook }) => [event, hook]));
  if (isDeepStrictEqual(present, Object.fromEntries(events.map((event) => [event, warmGroup(host, event).hooks[0]]))))
    return;
  removeWarmHooks(settings);
  for (const event of events) append(settings, event, warmGroup(host, event));
}
