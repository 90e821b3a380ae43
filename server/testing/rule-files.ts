import { factsWith } from '#memory/catalog/queries';
import type { Operation } from '#shared/proposals';
import { ChangeRepo } from './changes';
import type { Files } from './checkout';

export const AGENTS = `# Shop

## Testing

* Run \`make test\` before you commit, and wait
  for it to finish. <!-- keep: CI is slow -->
* Mock the payment gateway in unit tests.

## Release

1. Bump the version in the manifest.
2. Tag the commit with that version.
3. Push the tag to the main remote.

## Commands

| Command     | Does                  |
| ----------- | --------------------- |
| \`make dev\`  | Starts the dev server |
| \`make lint\` | Lints every package   |

## Style

Prices are kept in integer cents.

Never do these:

- Log the number of a card.
`;

export const MOCK = 'Mock the payment gateway in unit tests.';
export const reword = (key: string, content: string): Operation => ({ op: 'update', key, value: { content } });

/** A repository whose AGENTS.md is changed through the real features. */
export class RuleRepo extends ChangeRepo {
  override propose(operations: Operation | Operation[], more = {}) {
    return super.propose(operations, { ctx_path: 'AGENTS.md', ...more });
  }

  async facts(source = 'AGENTS.md') {
    this.workspace.invalidate();
    return factsWith((await this.workspace.memory()).catalog, 'source', [source]);
  }

  async fact(words: string, source = 'AGENTS.md') {
    return (await this.facts(source)).find(({ content }) => content.includes(words));
  }
}

export function ruleRepo(files: Files = {}) {
  return new RuleRepo().init({ 'AGENTS.md': AGENTS, ...files });
}
