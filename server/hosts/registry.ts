import { claude } from './claude/host';
import { codex } from './codex/host';
import { copilot } from './copilot/host';
import { gemini } from './gemini/host';
import type { Host } from './host';
import { opencode } from './opencode/host';

export const HOSTS: Host[] = [claude, codex, gemini, copilot, opencode];

export function findHost(name: string | null | undefined): Host | undefined {
  return HOSTS.find((host) => host.name === name);
}

/** Such as "claude, codex or gemini". */
export const HOST_CHOICES: string = HOSTS.map(({ name }) => name)
  .join(', ')
  .replace(/, (\w+)$/, ' or $1');
