import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { billingRepo, setRetries } from '#testing/changes';
import { askForResolution } from './resolve-prompt';

test('each answer becomes a resolution, also when it is typed ahead, and a wrong one is asked again', async () => {
  const repo = billingRepo();
  const first = await repo.propose(setRetries('Retry once.'), { session: 'a' });
  const second = await repo.propose(setRetries('Retry twice.'), { session: 'b' });
  const [conflict] = await repo.conflicts();
  const answer = (typed: string) => askForResolution(conflict, new PassThrough().end(typed), new PassThrough());

  expect(await answer('3\n1\n')).toEqual({ strategy: 'accept', accept: first.id });
  expect(await answer('m\nx\n2\n')).toEqual({ strategy: 'three-way-merge', picks: [second.id] });
  expect(await answer('t\nRetry never.\n')).toEqual({ text: 'Retry never.' });
  expect([await answer('b\n'), await answer('r\n')]).toEqual([{ strategy: 'keep-both' }, { strategy: 'reject' }]);
  for (const typed of ['q\n', 'm\n', '']) await expect(answer(typed)).rejects.toThrow('The conflict is still there');
});
