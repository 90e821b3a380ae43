import { execFile } from 'node:child_process';
import { CtxkitError, systemCode } from './errors';

// A repository's own config can name programs for git to run. Reading must run none of them.
const SAFE_CONFIG = [
  'core.fsmonitor=false',
  'core.quotePath=false',
  'core.hooksPath=/dev/null',
  'log.showSignature=false',
  'protocol.allow=never',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting]);

// Inside a git hook these point at another repository's state.
const REDIRECTS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|NAMESPACE|EXTERNAL_DIFF)$/;

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
}

function gitEnvironment(extra: Record<string, string> = {}): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name));
  const fixed = { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', GIT_NO_LAZY_FETCH: '1', LC_ALL: 'C' };
  return { ...Object.fromEntries(inherited), ...fixed, ...extra };
}

function gitError(command: string, error: Error, stderr: string): CtxkitError {
  if (systemCode(error) === 'ENOENT') {
    return new CtxkitError('unavailable', 'git was not found on PATH.', { code: 'GIT_MISSING', hint: 'Install git.' });
  }
  const reason =
    stderr
      .trim()
      .split('\n')[0]
      ?.replace(/^(fatal|error): /, '') || 'it gave no reason';
  return new CtxkitError('unavailable', `git ${command} failed: ${reason}`, { code: 'GIT_FAILED', cause: error });
}

/** Runs git without blocking the event loop, and returns what it printed. */
export function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const settings = { cwd, env: gitEnvironment(options.env), maxBuffer: 2 ** 28, timeout: 120_000, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile('git', [...SAFE_CONFIG, '--no-pager', ...args], settings, (error, stdout, stderr) => {
      if (error) reject(gitError(args[0] ?? '', error, stderr));
      else resolve(stdout);
    });
    // The exit status reports a git that stopped reading early.
    child.stdin?.on('error', () => {});
    child.stdin?.end(options.input);
  });
}
