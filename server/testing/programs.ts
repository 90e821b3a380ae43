import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { vi } from 'vitest';
import { BUILT_CLI, type Checkout } from './checkout';
import { afterTest, scratchFolder } from './sandbox';

export const BUILT_MCP = join(dirname(BUILT_CLI), 'ctxkit-mcp.cjs');

/** Node's flags that make ctxkit turn to the SQLite add-on, as it does on Node 20. */
export const NO_BUILT_IN_SQLITE = ['--no-experimental-sqlite'].filter((flag) =>
  process.allowedNodeEnvironmentFlags.has(flag),
);

/** These would send a global install to the developer's own settings, whatever HOME says. */
export function forgetHostFolders() {
  const names = 'CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME COPILOT_HOME XDG_CONFIG_HOME XDG_DATA_HOME OPENCODE_DB';
  for (const name of names.split(' ')) vi.stubEnv(name, '');
}

/** A PATH with Node and the system's tools, but no ctxkit that the developer may have installed. */
export function barePath() {
  const folder = scratchFolder();
  symlinkSync(process.execPath, join(folder, 'node'));
  return [folder, '/usr/bin', '/bin'].join(delimiter);
}

/** A PATH on which the built programs stand as npm would link them. */
export function pathWithPrograms(folder = scratchFolder()) {
  mkdirSync(folder, { recursive: true });
  symlinkSync(BUILT_CLI, join(folder, 'ctxkit'));
  symlinkSync(BUILT_MCP, join(folder, 'ctxkit-mcp'));
  return [folder, barePath()].join(delimiter);
}

/** The built MCP server, driven by the SDK's client. */
export async function connectMcp(repo: Checkout, { cwd = repo.root, name = 'test-client', env = {} } = {}) {
  const client = new Client({ name, version: '1.0.0' });
  const server = { command: process.execPath, args: [BUILT_MCP], cwd, env: { ...repo.env, ...env } };
  await client.connect(new StdioClientTransport(server));
  afterTest(() => client.close());
  const call = async (tool: string, args: Record<string, unknown> = {}, _meta?: Record<string, unknown>) => {
    const result = await client.callTool({ name: `ctxkit.${tool}`, arguments: args, _meta });
    return { result, isError: result.isError, text: result.content[0].text };
  };
  const json = async (...args: Parameters<typeof call>) => JSON.parse((await call(...args)).text);
  return { client, call, json };
}
