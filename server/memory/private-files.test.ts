import { expect, test } from 'vitest';
import { declaredTasks } from '#features/review/pull-request/declared-tasks';
import { makeRepo } from '#testing/repo';

test('a manifest under never_read declares no task, nor does a link to it', async () => {
  const repo = makeRepo({
    Makefile: 'fuzz:\n\tx\n',
    'private/Makefile': 'unannounced:\n\tx\n',
    '.ctx': 'ignore: [private/]\n',
  });
  repo.link('web/Makefile', repo.path('private/Makefile'));
  expect(declaredTasks(await repo.workspace.memory())).toEqual(['make fuzz']);
});
