import { join } from 'node:path';
import { readTextOrNull } from '#platform/files';

/** Where a ref stood at a time, if git still remembers. */
export type Reflog = (timeMs: number) => string | undefined;

export interface RefMove {
  from: string;
  to: string;
  timeMs: number;
  message: string;
}

/** The file is read, since `git reflog` does not print the commit that a move left, by which expired moves show. */
export function readMoves(gitFolder: string, ref: string): RefMove[] {
  const text = readTextOrNull(join(gitFolder, 'logs', ref)) ?? '';
  return [...text.matchAll(/^(\w+) (\w+) [^>\n]*> (\d+) \S*\t?(.*)/gm)].map(
    ([, from = '', to = '', time, message = '']) => ({
      from,
      to,
      timeMs: Number(time) * 1000,
      message,
    }),
  );
}

export function readReflog(gitFolder: string, ref: string): Reflog {
  const moves = readMoves(gitFolder, ref);
  return (timeMs) => {
    const index = moves.findLastIndex((move) => move.timeMs <= timeMs);
    const [to, next] = [moves[index]?.to, moves[index + 1]];
    return (next && next.from !== to) || !/[^0]/.test(to ?? '') ? undefined : to;
  };
}
