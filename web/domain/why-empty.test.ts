import { expect, test } from 'vitest';
import { whyEmpty } from './why-empty';

test.each([
  [['LOW_SCORE'], 0, 'No fact was relevant enough to this request.'],
  [['LOW_SCORE'], 2, 'The agent had already been sent 2 matching facts.'],
  [['HOST_LOADED'], 0, 'Its host had loaded matching facts by itself.'],
  [['BUDGET_EXCEEDED', 'MUTED'], 0, 'There was no room for the facts that matched. Some were held back: muted.'],
])('an empty receipt that left out %j gives that cause', (reasons, already_sent, text) => {
  expect(whyEmpty({ omitted: reasons.map((reason) => ({ reason })), already_sent })).toBe(text);
});

test('an empty pack from a hook does not deny what the host had loaded', () => {
  const omitted = [{ reason: 'OTHER_HOST' }, { reason: 'LOW_SCORE' }];
  expect(whyEmpty({ omitted, already_sent: 0, via: 'hook' })).toMatch(/^Besides those that the agent’s host loads/);
});
