import { execFileSync, spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { joinTeam, termsOfJoining } from '#features/admin/team/join';
import { syncTeam } from '#features/admin/team/sync';
import { ChangeRepo } from './changes';
import { Checkout, type Files } from './checkout';
import { afterTest, scratchFolder } from './sandbox';

export class Member extends ChangeRepo {
  async join(remote?: string) {
    const { url } = await termsOfJoining(this.workspace, remote);
    return joinTeam(this.workspace, { remote, url }, 'script');
  }

  sync(isReadOnly = false) {
    return syncTeam(this.workspace, { attendance: 'script', isReadOnly });
  }
}

/** A bare remote, and the people who clone it. */
export class Team {
  remote = new Checkout(join(scratchFolder(), 'remote.git'));

  constructor(start: Files | Checkout) {
    const { root } = start instanceof Checkout ? start : new Checkout().init(start);
    this.remote.git('clone', '--quiet', '--bare', '--no-hardlinks', root, '.');
  }

  clone(person: string) {
    const member = new Member();
    member.git('clone', '--quiet', '--config', `user.name=${person}`, this.remote.root, '.');
    return member;
  }

  get refs() {
    return this.remote.git('for-each-ref', '--format=%(refname)', 'refs/ctxkit').split('\n').filter(Boolean);
  }

  files(ref: string): Record<string, string> {
    const names = this.remote.git('ls-tree', '--name-only', ref).split('\n');
    return Object.fromEntries(names.map((name) => [name, this.remote.git('show', `${ref}:${name}`)]));
  }

  /** Puts these files there, as anyone who can push could. */
  forge(ref: string, files: Record<string, string>, seconds = Math.floor(Date.now() / 1000)) {
    const entries = Object.entries(files).map(
      ([name, text]) => `M 100644 inline ${name}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
    );
    const input = `commit ${ref}\ncommitter Test <test@example.com> ${seconds} +0000\ndata 0\n${entries.join('')}`;
    execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd: this.remote.root, env: this.remote.env, input });
  }

  /** The contents of every object on the remote, reachable or not, but for those of its branches. */
  get sharedText() {
    const ofBranches = new Set(this.remote.git('rev-list', '--objects', '--no-object-names', '--branches').split('\n'));
    const all = this.remote.git('cat-file', '--batch-all-objects', '--batch-check=%(objectname)').split('\n');
    const input = all.flatMap((id) => (ofBranches.has(id) ? [] : `${id}\n`)).join('');
    return execFileSync('git', ['cat-file', '--batch'], {
      cwd: this.remote.root,
      input,
      maxBuffer: 2 ** 28,
    }).toString();
  }

  /** Serves the remote over git's HTTP protocol on loopback. `gate` may answer a request itself, or never. `packs` counts the objects of each transfer. */
  async serve() {
    const served = { url: '', packs: [], gate: (_request, _response) => false };
    const server = createServer((request, response) => {
      if (served.gate(request, response)) return;
      const { pathname, search } = new URL(request.url, 'http://127.0.0.1');
      const env = {
        ...this.remote.env,
        GIT_PROJECT_ROOT: this.remote.path('..'),
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
        CONTENT_TYPE: request.headers['content-type'] ?? '',
        REQUEST_METHOD: request.method,
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REMOTE_USER: 'test',
      };
      const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
      const chunks: Buffer[] = [];
      const asked: Buffer[] = [];
      request.on('data', (chunk) => asked.push(chunk)).pipe(backend.stdin.on('error', () => {}));
      backend.stdout.on('data', (chunk) => chunks.push(chunk));
      backend.on('close', () => {
        const answer = Buffer.concat(chunks);
        const end = answer.indexOf('\r\n\r\n');
        const lines = answer.subarray(0, end).toString().split('\r\n');
        const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
        const traffic = Buffer.concat([...asked, answer]);
        const pack = traffic.indexOf('PACK\0\0\0\u0002');
        if (pack !== -1) served.packs.push(traffic.readUInt32BE(pack + 8));
        response.writeHead(Number.parseInt(Status), headers).end(answer.subarray(end + 4));
      });
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    afterTest(() => server.close().closeAllConnections());
    served.url = `http://127.0.0.1:${server.address().port}/remote.git`;
    return served;
  }
}
