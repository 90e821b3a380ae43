import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterTest, isolatedEnvironment, scratchFolder } from './sandbox';

export type Files = Record<string, string | Uint8Array>;

export const BUILT_CLI = fileURLToPath(new URL('../../dist/ctxkit.cjs', import.meta.url));

const INIT = 'git init --quiet --initial-branch=main';
const COMMIT = 'git add --all && git commit --quiet --allow-empty --message "$1"';

interface RunOptions {
  cwd?: string;
  input?: string;
  env?: Record<string, string>;
}

/** A real repository in a temporary folder, with the built CLI to run in it. */
export class Checkout {
  root: string;
  home: string;

  constructor(root = join(scratchFolder(), 'shop'), home = scratchFolder()) {
    this.root = root;
    this.home = home;
    mkdirSync(root, { recursive: true });
  }

  get env() {
    return { PATH: process.env.PATH ?? '', ...isolatedEnvironment(this.home) };
  }

  path(name = '') {
    return join(this.root, name);
  }

  read(name: string) {
    return readFileSync(this.path(name), 'utf8');
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
    return this;
  }

  link(name: string, target: string) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    symlinkSync(target, this.path(name));
    return this;
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  /** Starting a process from a test's large one costs more than git's work, so one shell starts several. */
  private shell(script: string, ...args: string[]) {
    execFileSync('/bin/sh', ['-c', script, 'sh', ...args], { cwd: this.root, env: this.env, stdio: 'pipe' });
    return this;
  }

  commit(subject: string, files: Files = {}) {
    this.write(files);
    return this.shell(COMMIT, subject);
  }

  init(files: Files = {}) {
    this.write(files);
    return this.shell(`${INIT} && ${COMMIT}`, 'Start');
  }

  /** Adds a linked worktree on a new branch, and returns its folder. */
  addWorktree(branch: string) {
    const root = join(scratchFolder(), branch);
    this.git('worktree', 'add', '--quiet', '-b', branch, root);
    return root;
  }

  run(args: string[], { cwd = '', input, env }: RunOptions = {}) {
    const options = { cwd: this.path(cwd), input, env: { ...this.env, ...env }, maxBuffer: 2 ** 26, timeout: 100_000 };
    return spawnSync(process.execPath, [BUILT_CLI, ...args], { ...options, encoding: 'utf8' });
  }

  /** For commands that must overlap. */
  start(args: string[]) {
    return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(
        process.execPath,
        [BUILT_CLI, ...args],
        { cwd: this.root, env: this.env },
        (_, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
      );
    });
  }

  json(...args: string[]) {
    const { status, stdout, stderr } = this.run([...args, '--json']);
    if (status !== 0) throw new Error(`ctxkit ${args.join(' ')} exited ${status}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts a daemon on a free port. It is stopped after the test. */
  serve() {
    afterTest(() => this.run(['daemon', 'stop']));
    return this.json('dashboard', '--port', '0', '--no-open');
  }
}
