import { LIMITS } from '#shared/limits';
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
const REDIRECTS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|NAMESPACE|EXTERNAL_DIFF|CONFIG)$/;

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** Hides the caller's environment, but for what git needs to start and to find its settings. */
  isIsolated?: boolean;
  /** Git is stopped when it prints more. */
  mostBytes?: number;
  /** `latin1` gives one character for each byte, which keeps names that are not UTF-8. */
  encoding?: 'utf8' | 'latin1';
}

// The settings say which files are ignored, which line ends are no change, and whose repositories are trusted.
const NEEDED =
  /^(PATH|SYSTEMROOT|HOME(DRIVE|PATH)?|USERPROFILE|XDG_CONFIG_HOME|SUDO_UID|GIT_CONFIG_(?!PARAMETERS)\w+)$/i;

export function gitEnvironment({ env, isIsolated }: GitOptions): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) =>
    isIsolated ? NEEDED.test(name) : !REDIRECTS.test(name),
  );
  const fixed = { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', GIT_NO_LAZY_FETCH: '1', LC_ALL: 'C' };
  return { ...Object.fromEntries(inherited), ...fixed, ...env };
}

const GIT_REFUSED = 'GIT_REFUSED';

function gitError(command: string, error: Error, stderr: string): CtxkitError {
  if (systemCode(error) === 'ENOENT') {
    return new CtxkitError('unavailable', 'git was not found on PATH.', { code: 'GIT_MISSING', hint: 'Install git.' });
  }
  if (systemCode(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
    return new CtxkitError('unavailable', `git ${command} printed more than can be read.`, { code: 'GIT_FAILED' });
  }
  if (/dubious ownership|unsafe repository/.test(stderr)) {
    const remedy = /git config --global --add safe\.directory .+/.exec(stderr)?.[0];
    return new CtxkitError('unavailable', 'git refuses this repository, because another user owns it.', {
      code: GIT_REFUSED,
      hint: `If you trust it, run \`${remedy ?? 'git config --global --add safe.directory FOLDER'}\`.`,
    });
  }
  const reason =
    stderr
      .trim()
      .split('\n')[0]
      ?.replace(/^(fatal|error): /, '') || 'it gave no reason';
  return new CtxkitError('unavailable', `git ${command} failed: ${reason}`, { code: 'GIT_FAILED', cause: error });
}

/** Runs git without blocking the event loop, and returns what it printed. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  // Most hooks start no program, and should not pay for the module.
  const { execFile } = await import('node:child_process');
  const { mostBytes: maxBuffer = LIMITS.gitOutputBytes, encoding = 'utf8' } = options;
  const settings = {
    cwd,
    env: gitEnvironment(options),
    encoding,
    maxBuffer,
    timeout: 1000 * LIMITS.gitSeconds,
    windowsHide: true,
  };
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

/** The same for a short command, where the caller cannot wait for a promise. */
export function gitNow(cwd: string, args: string[], input = ''): string {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const limits = { maxBuffer: LIMITS.gitOutputBytes, timeout: 1000 * LIMITS.gitSeconds };
  const settings = { cwd, input, env: gitEnvironment({}), windowsHide: true, ...limits };
  const { error, status, stdout, stderr } = spawnSync('git', [...SAFE_CONFIG, '--no-pager', ...args], settings);
  if (error || status !== 0) throw gitError(args[0] ?? '', error ?? new Error(`exit ${status}`), String(stderr ?? ''));
  return stdout.toString();
}

/** For a question that git answers with "no" by failing, such as whether a ref or a setting exists. */
export async function askGit(cwd: string, args: string[]): Promise<string | null> {
  try {
    return (await git(cwd, args)).trimEnd();
  } catch (error) {
    if (error instanceof CtxkitError && (error.code === 'GIT_FAILED' || error.code === GIT_REFUSED)) return null;
    throw error;
  }
}

/** A repository that git refuses looks, to each question, like one with no history. A verdict must not rest on that. */
export async function requireTrust(root: string): Promise<void> {
  try {
    await git(root, ['rev-parse']);
  } catch (error) {
    if (error instanceof CtxkitError && error.code === GIT_REFUSED) throw error;
  }
}

/** To compare files with the index, `git status` runs the clean filters that the config names. They are emptied first. */
export async function gitStatus(root: string, args: string[], options: GitOptions = {}): Promise<string> {
  const listed = await git(root, ['config', '--list', '--name-only', '-z'], { ...options, encoding: 'utf8' });
  const keys = listed.split('\0').filter((name) => /^filter\..*\.(clean|process|required)$/s.test(name));
  // They go after the caller's own, by which a CI job often sets `safe.directory`.
  const given = Number(gitEnvironment(options).GIT_CONFIG_COUNT ?? 0);
  const settings = keys.flatMap((key, index) => [
    [`GIT_CONFIG_KEY_${given + index}`, key],
    [`GIT_CONFIG_VALUE_${given + index}`, ''],
  ]);
  const env = { ...options.env, ...Object.fromEntries(settings), GIT_CONFIG_COUNT: String(given + keys.length) };
  // Looking inside a submodule would run that repository's filters.
  return git(root, ['status', '--porcelain=v1', '-z', '--ignore-submodules=dirty', ...args], { ...options, env });
}
