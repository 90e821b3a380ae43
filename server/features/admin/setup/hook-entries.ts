import type { Host } from '#hosts/host';
import { isRecord } from '#platform/collections';
import type { JsonSettings } from './json-settings';

// All three hosts have one shape: hooks > event > groups > hooks > { command }.

interface Entry {
  event: string;
  group: number;
  index: number;
  isAlone: boolean;
  command: string;
}

/** It holds no path, and it is silent for a teammate who has not installed ctxkit. */
export function hookCommand({ name }: Host): string {
  return `command -v ctxkit >/dev/null && ctxkit hook ${name} || true`;
}

/** Each hook that runs ctxkit, whoever wrote it. */
function entriesOf(settings: JsonSettings, host: Host): Entry[] {
  const runsCtxkit = new RegExp(String.raw`\bctxkit(\.cjs)?["']? hook ${host.name}\b`);
  return Object.entries(settings.objectAt(['hooks'])).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((each: unknown, group) => {
      const hooks: unknown[] = isRecord(each) && Array.isArray(each.hooks) ? each.hooks : [];
      return hooks.flatMap((hook, index) => {
        const command = isRecord(hook) && typeof hook.command === 'string' ? hook.command : '';
        return runsCtxkit.test(command) ? { event, group, index, isAlone: hooks.length === 1, command } : [];
      });
    }),
  );
}

export function hookedEvents(settings: JsonSettings, host: Host): string[] {
  return entriesOf(settings, host).map(({ event }) => event);
}

export function hookGroup(host: Host, event: string): object {
  const { hookFields, hooks, matchers } = host.install;
  const only = matchers?.[event] && { matcher: matchers[event] };
  return { ...only, hooks: [{ ...hookFields, type: 'command', command: hookCommand(host), timeout: hooks[event] }] };
}

/** An event that already runs ctxkit keeps its entry, with whatever the user changed in it. */
export function addHooks(settings: JsonSettings, host: Host): void {
  const hooked = hookedEvents(settings, host);
  for (const event of Object.keys(host.install.hooks).filter((each) => !hooked.includes(each))) {
    settings.add(['hooks', event, settings.listAt(['hooks', event]).length], hookGroup(host, event));
  }
}

/** Returns warnings. A command that the user has rewritten may do more than run ctxkit, so it stays. */
export function removeHooks(settings: JsonSettings, host: Host): string[] {
  const ours = [hookCommand(host), `ctxkit hook ${host.name}`];
  for (const { event, group, index, isAlone, command } of entriesOf(settings, host).toReversed()) {
    if (ours.includes(command)) settings.remove(['hooks', event, group, ...(isAlone ? [] : ['hooks', index])]);
  }
  return hookedEvents(settings, host).map(
    (event) => `${settings.name}: the ${event} hook runs ctxkit with a command of your own, so it was kept`,
  );
}
