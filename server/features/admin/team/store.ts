import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureStateFolder, stateFolder, type Repository } from '#memory/workspace/repository';
import { writeAtomically } from '#platform/files';
import { git } from '#platform/git';
import { readBlobs } from '#platform/git-diff';
import { now } from '#platform/time';
import { overNetwork, type Attendance, type Connection } from './network';
import { shownUrl, type Remote } from './remote';

export const TEAM_REFS = 'refs/ctxkit/team/';
const OWN_REF = 'refs/ctxkit/own';
const MEMBER_REF = /^([\da-f]{40,64})\trefs\/ctxkit\/team\/([\w.-]{1,100})$/;
/** The store's name for the remote. A name of the user's could bring settings along, such as `mirror`. */
const REMOTE = 'ctxkit-team';
const REACHES_REMOTE = /^(credential|http|url|ssh|protocol)\.|^core\.(sshcommand|askpass|gitproxy)$/;

export interface Tip {
  id: string;
  isCommit: boolean;
  at: string;
}

export interface Entry {
  name: string;
  blob: string;
  /** Null for anything but a file. */
  bytes: number | null;
}

type Setting = [key: string, value: string];

function folderOf(repository: Repository): string {
  return join(stateFolder(repository, 'shared'), 'team.git');
}

export function discardStore(repository: Repository): void {
  rmSync(folderOf(repository), { recursive: true, force: true });
}

async function settingsIn(root: string, env: Record<string, string>): Promise<Setting[]> {
  const listed = await git(root, ['config', '--list', '-z'], { env });
  return listed.split('\0').map((entry) => {
    const [key = '', ...value] = entry.split('\n');
    return [key, value.length > 0 ? value.join('\n') : 'true'];
  });
}

/** What the clone's own config adds to reach its remote, such as the token that a CI job's checkout left there. */
function settingsFor({ name, url }: Remote, ofClone: Setting[], ofStore: Setting[]): Record<string, string> {
  const known = new Set(ofStore.map((setting) => setting.join('\n')));
  const settings: Setting[] = [
    ...ofClone.filter((setting) => REACHES_REMOTE.test(setting[0]) && !known.has(setting.join('\n'))),
    ...['proxy', 'proxyauthmethod', 'uploadpack', 'receivepack'].flatMap((field) =>
      ofClone.flatMap(([key, value]): Setting[] =>
        key === `remote.${name}.${field}` ? [[`remote.${REMOTE}.${field}`, value]] : [],
      ),
    ),
    [`remote.${REMOTE}.url`, url],
    [`remote.${REMOTE}.pushurl`, url],
    [`remote.${REMOTE}.fetch`, `+${TEAM_REFS}*:${TEAM_REFS}*`],
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

/**
 * A bare repository of ctxkit's own, which holds the snapshots. The user's clone gains no ref and no object, and none
 * of its hooks run. It is a cache: deleting it loses nothing. Open it only under the sync lock.
 */
export class Store {
  readonly folder: string;
  private readonly connection: Connection;
  private readonly where: string;
  private readonly hash: string;

  private constructor(folder: string, connection: Connection, where: string, hash: string) {
    this.folder = folder;
    this.connection = connection;
    this.where = where;
    this.hash = hash;
  }

  static async open(repository: Repository, remote: Remote, attendance: Attendance): Promise<Store> {
    const [{ root }, folder] = [repository, folderOf(repository)];
    const [env, ofClone] = [{ GIT_DIR: folder }, await settingsIn(root, {})];
    const hash = ofClone.find(([key]) => key === 'extensions.objectformat')?.[1] ?? 'sha1';
    ensureStateFolder(repository, 'shared');
    if (!existsSync(folder))
      await git(root, ['init', '--quiet', '--bare', '--template=', `--object-format=${hash}`, folder]);
    // A git that was killed leaves its locks behind.
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }))
      if (name.endsWith('.lock')) rmSync(join(folder, name), { force: true });
    const settings = settingsFor(remote, ofClone, await settingsIn(root, env));
    return new Store(folder, { cwd: root, env: { ...env, ...settings }, attendance }, shownUrl(remote.url), hash);
  }

  private git(args: string[], input?: string, mostBytes?: number): Promise<string> {
    return git(this.connection.cwd, args, { env: { GIT_DIR: this.folder }, input, mostBytes });
  }

  /** Each member's snapshot on the remote. */
  async listRemote(): Promise<Map<string, string>> {
    const listed = await overNetwork(this.connection, `reach ${this.where}`, ['ls-remote', REMOTE, `${TEAM_REFS}*`]);
    const found = listed.split('\n').map((line) => MEMBER_REF.exec(line));
    return new Map(found.flatMap((match): [string, string][] => (match ? [[match[2] ?? '', match[1] ?? '']] : [])));
  }

  /** Each member's snapshot that is here. This clone's latest, which may not have been pushed, is under `own`. */
  async tips(): Promise<{ members: Map<string, Tip>; own: string | undefined }> {
    const format = '--format=%(refname) %(objectname) %(objecttype) %(committerdate:unix)';
    const lines = (await this.git(['for-each-ref', format, 'refs/ctxkit'])).split('\n').map((line) => line.split(' '));
    const members = new Map<string, Tip>();
    for (const [ref = '', id = '', type, seconds] of lines.filter(([name]) => name?.startsWith(TEAM_REFS))) {
      const at = new Date(Math.min(Number(seconds) * 1000 || 0, Date.parse(now()))).toISOString();
      members.set(ref.slice(TEAM_REFS.length), { id, isCommit: type === 'commit', at });
    }
    return { members, own: lines.find(([ref]) => ref === OWN_REF)?.[1] };
  }

  async forget(members: string[]): Promise<void> {
    if (members.length > 0)
      await this.git(['update-ref', '--stdin'], members.map((member) => `delete ${TEAM_REFS}${member}\n`).join(''));
  }

  /**
   * A snapshot has no parent, so git would send all of its files each time. Only between shallow repositories does it
   * look into the commits that the other side has, and leave out their files.
   */
  async markShallow(): Promise<void> {
    const commits = [...(await this.tips()).members.values()].flatMap(({ id, isCommit }) =>
      isCommit ? `${id}\n` : [],
    );
    const file = join(this.folder, 'shallow');
    if (commits.length > 0) writeAtomically(file, commits.join(''));
    else rmSync(file, { force: true });
  }

  async fetch(members: string[]): Promise<void> {
    const flags = ['--depth=1', '--no-tags', '--no-prune', '--no-recurse-submodules', '--no-write-fetch-head'];
    const specs = members.map((member) => `+${TEAM_REFS}${member}:${TEAM_REFS}${member}\n`).join('');
    const args = ['fetch', '--progress', ...flags, '--stdin', REMOTE];
    await overNetwork(this.connection, `fetch from ${this.where}`, args, specs);
  }

  /** With null, it removes the ref. */
  async push(member: string, commit: string | null): Promise<void> {
    const flags = ['--no-verify', '--no-signed', '--no-follow-tags', '--recurse-submodules=no'];
    const spec = `${commit === null ? '' : `+${commit}`}:${TEAM_REFS}${member}`;
    await overNetwork(this.connection, `push to ${this.where}`, ['push', '--progress', ...flags, REMOTE, spec]);
  }

  async entries(commit: string, mostBytes: number): Promise<Entry[]> {
    const listed = await this.git(['ls-tree', '-l', '-z', commit], '', mostBytes);
    return listed.split('\0').flatMap((line) => {
      const [, type, blob = '', size, name] = /^\d+ (\w+) (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
      return name === undefined ? [] : { name, blob, bytes: type === 'blob' ? Number(size) : null };
    });
  }

  read(blobs: string[]): Promise<Map<string, Buffer>> {
    return readBlobs(this.connection.cwd, blobs, { GIT_DIR: this.folder });
  }

  /** The id that git gives a file with this text. */
  blobOf(text: string): string {
    return createHash(this.hash)
      .update(`blob ${Buffer.byteLength(text)}\0${text}`)
      .digest('hex');
  }

  /** Makes this clone's snapshot. A file is given by its text, or by a blob of the snapshot before. */
  async commit(files: { name: string; blob: string; text?: string }[]): Promise<string> {
    const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const script = [
      `commit ${OWN_REF}\nmark :1\ncommitter ctxkit <ctxkit@localhost> ${Math.floor(Date.parse(now()) / 1000)} +0000\n`,
      data('What one clone shares with its team\n'),
      ...files.map(({ name, blob, text }) =>
        text === undefined ? `M 100644 ${blob} ${name}\n` : `M 100644 inline ${name}\n${data(text)}`,
      ),
      '\nget-mark :1\ndone\n',
    ];
    return (await this.git(['fast-import', '--quiet', '--force', '--done'], script.join(''))).trim();
  }

  /** Drops the snapshots that were replaced, once there are enough of them. */
  async tidy(): Promise<void> {
    await this.git(['-c', 'gc.auto=500', '-c', 'gc.autoDetach=false', 'gc', '--auto', '--quiet', '--prune=now']);
  }
}

export function isStoreSound(repository: Repository): Promise<boolean> {
  return git(repository.root, ['fsck', '--no-dangling'], { env: { GIT_DIR: folderOf(repository) } }).then(
    () => true,
    () => false,
  );
}
