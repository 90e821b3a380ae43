import { signTest } from '#features/observe/agents/warm-signs';
import type { Host } from '#hosts/host';

// The line stands in a file that a team shares. So it holds no path, it is silent for a teammate who lacks ctxkit, and it
// exits 0 in every shell that a host may give it to: some hosts refuse a call whose hook has failed.

/** Both PowerShell and cmd read this. PowerShell would prefer npm's ctxkit.ps1, which its default policy forbids. */
function forWindows({ name }: Host): string {
  return `cmd /d /c "where /q ctxkit && ctxkit hook ${name} & exit 0"`;
}

function forPosix({ name, install: { warm } }: Host, event: string): string {
  if (!warm?.fields[event]) return `command -v ctxkit >/dev/null && ctxkit hook ${name} || true`;
  const run = `command -v ctxkit >/dev/null && printf %s "$i" | ctxkit hook ${name}`;
  // A host may use the person's own shell, which may be fish.
  return `exec sh -c '${signTest(warm.key, event)} && exit; ${run} || true'`;
}

/** The fields of a hook's entry that say what it runs. */
export function hookLines(host: Host, event: string): Record<string, string> {
  const [posix, windows, { windowsField }] = [forPosix(host, event), forWindows(host), host.install];
  if (windowsField) return { command: posix, [windowsField]: windows };
  // To PowerShell, all from `<#` to `#>` is a comment. To a POSIX shell the backticks hold one, and another ends the line.
  return { command: `echo \`# <#\` >/dev/null; ${posix} # #> | Out-Null; ${windows}; exit 0` };
}

/** Whether `install` wrote this command, now or in an earlier release, or the manual once gave it. */
export function isOurLine(host: Host, event: string, command: string): boolean {
  const bare = `ctxkit hook ${host.name}`;
  return [hookLines(host, event).command, bare, `command -v ctxkit >/dev/null && ${bare} || true`].includes(command);
}
