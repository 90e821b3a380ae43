import { join } from 'node:path';
import { readTextOrNull } from '#platform/files';

/** Where a ref stood at a time, if git still remembers. */
export type Reflog = (timeMs: number) => string | undefined;

/** The file is read, since `git reflog` does not print the commit that a move left, by which expired moves show. */
export function readReflog(gitFolder: string, ref: string): Reflog {
  const lines = (readTextOrNull(join(gitFolder, 'logs', ref)) ?? '').matchAll(/^(\w+) (\w+) [^>\n]*> (\d+) /gm);
  const moves = [...lines].map(([, from, to, time]) => ({ from, to, timeMs: Number(time) * 1000 }));
  return (timeMs) => {
    const index = moves.findLastIndex((move) => move.timeMs <= timeMs);
    const [to, next] = [moves[index]?.to, moves[index + 1]];
    return (next && next.from !== to) || !/[^0]/.test(to ?? '') ? undefined : to;
  };
}
