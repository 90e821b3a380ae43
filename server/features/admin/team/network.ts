import { spawn } from 'node:child_process';
import { CtxkitError, systemCode } from '#platform/errors';
import { gitEnvironment } from '#platform/git';
import { clip, oneLine } from '#platform/text';
import { TEAM_LIMITS } from '#shared/limits/team';

/** `terminal` lets git ask for a password. `script` leaves that to an askpass program, and `unattended` to nobody. */
export type Attendance = 'terminal' | 'script' | 'unattended';

const PROMPTS: Record<Attendance, Record<string, string>> = {
  terminal: { GIT_TERMINAL_PROMPT: '1' },
  script: {},
  unattended: { GIT_ASKPASS: '', SSH_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' },
};

const SETTINGS = [
  'core.hooksPath=/dev/null',
  'gc.auto=0',
  'maintenance.auto=false',
  'fetch.fsckObjects=true',
  // A git that outlives a killed sync would otherwise wait for ever on a server that has stopped answering.
  'http.lowSpeedLimit=1',
  `http.lowSpeedTime=${3 * TEAM_LIMITS.silentSeconds}`,
].flatMap((setting) => ['-c', setting]);

const MOST_PRINTED = 2 ** 24;
const PROGRESS =
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Unpacking|Resolving|Delta|Total) |To |From )/;
/** Git ends most failures with these, whatever their cause. */
const STOCK_ADVICE =
  /^(fatal: Could not read from remote|Please make sure you|and the repository exists|error: failed to push)/;
const NEEDS_CREDENTIALS =
  /could not read (Username|Password)|Authentication failed|Permission denied \(|Host key verif/;

export const REMOTE_SILENT = 'REMOTE_SILENT';

function failure(doing: string, stderr: string): CtxkitError {
  const lines = stderr
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '' && !PROGRESS.test(line) && !STOCK_ADVICE.test(line));
  const said = lines.slice(0, 3).map((line) =>
    line
      .replace(/^(fatal|error): /, '')
      .trim()
      .replace(/(?<![.:])$/, '.'),
  );
  const reason = clip(oneLine(said.join(' ')).replaceAll(/(?<=:\/\/)[^/\s]*@/g, ''), 400) || 'git gave no reason.';
  const hint = NEEDS_CREDENTIALS.test(stderr)
    ? 'Git needs credentials that it could not get. Run `ctxkit team sync` in a terminal, or set up a credential helper or an SSH agent.'
    : 'Nothing is lost, and the next sync finishes the job.';
  return new CtxkitError('unavailable', `Could not ${doing}: ${reason}`, { code: 'REMOTE_FAILED', hint });
}

export interface Connection {
  cwd: string;
  env: Record<string, string>;
  attendance: Attendance;
}

/** Runs a git command that contacts the remote, and returns what it printed. `doing` ends "Could not …". */
export function overNetwork(connection: Connection, doing: string, args: string[], input = ''): Promise<string> {
  const { cwd, env, attendance } = connection;
  // In a session of its own, neither git nor ssh has a terminal to ask on, and they can be stopped together.
  const detached = attendance !== 'terminal' && process.platform !== 'win32';
  const options = {
    cwd,
    env: gitEnvironment({ env: { ...env, ...PROMPTS[attendance] } }),
    detached,
    windowsHide: true,
  };
  const child = spawn('git', [...SETTINGS, ...args], options);
  const printed = { stdout: '', stderr: '' };
  return new Promise((resolve, reject) => {
    const stop = (reason: string): void => {
      const hint = 'Nothing is lost, and the next sync finishes the job.';
      reject(new CtxkitError('unavailable', `Could not ${doing}: ${reason}.`, { code: REMOTE_SILENT, hint }));
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      try {
        if (child.pid !== undefined) process.kill(detached ? -child.pid : child.pid, 'SIGKILL');
      } catch (error) {
        if (systemCode(error) !== 'ESRCH') throw error;
      }
    };
    const { silentSeconds, gitSeconds } = TEAM_LIMITS;
    const patience = attendance === 'terminal' ? gitSeconds : silentSeconds;
    const silence = setTimeout(stop, patience * 1000, `there was no answer for ${patience} seconds`);
    const deadline = setTimeout(stop, gitSeconds * 1000, `it took over ${gitSeconds} seconds`);
    const finish = (error: Error | null): void => {
      clearTimeout(silence);
      clearTimeout(deadline);
      // An ssh connection that is kept for reuse holds the pipe open.
      child.stderr.destroy();
      if (error) reject(error);
      else resolve(printed.stdout);
    };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        silence.refresh();
        if ((printed[name] += text).length > MOST_PRINTED) stop('the remote said more than can be read');
      });
    }
    const isRead = new Promise((done) => child.stdout.once('close', done));
    child.once('error', finish).once('exit', (code) => {
      void isRead.then(() =>
        setTimeout(() => finish(code === 0 ? null : failure(doing, printed.stderr)), code ? 50 : 0),
      );
    });
    // The exit status reports a git that stopped reading early.
    child.stdin.on('error', () => {}).end(input);
  });
}
