import type { ReactNode } from 'react';
import type { FactUsage } from '#shared/facts';
import type { Overview, RankedFact } from '#shared/overview';
import { FactContent } from '../../domain/fact-text';
import { AppLink, factPath } from '../../domain/links';
import { Card, Rows } from '../../ui/card';
import { count, plural } from '../../ui/format';
import { ROW_LINK } from '../../ui/link-styles';
import { Meter } from '../../ui/meter';

interface BoardProps {
  title: string;
  note: string;
  none: string;
  facts: RankedFact[];
  describe: (usage: FactUsage) => string;
}

function Board({ title, note, none, facts, describe }: BoardProps): ReactNode {
  return (
    <Card title={title} note={note}>
      {facts.length === 0 ? (
        <p className="text-muted border-t px-4 py-3">{none}</p>
      ) : (
        <Rows>
          {facts.map((fact) => (
            <li key={fact.key}>
              <AppLink data-row to={factPath(fact.key)} className={ROW_LINK}>
                <span className="line-clamp-2">
                  <FactContent fact={fact} />
                </span>
                <span className="text-muted mt-0.5 flex items-center gap-2.5">
                  <Meter share={fact.usage.used / Math.max(1, fact.usage.served)} className="w-14" />
                  <span className="whitespace-nowrap">{describe(fact.usage)}</span>
                  <span className="ml-auto truncate font-mono text-xs">{fact.source}</span>
                </span>
              </AppLink>
            </li>
          ))}
        </Rows>
      )}
    </Card>
  );
}

export function Leaders({ overview }: { overview: Overview }): ReactNode {
  return (
    <div className="grid gap-3.5 lg:grid-cols-3">
      <Board
        title="Most used"
        note="These earn their tokens"
        none="No fact has evidence yet."
        facts={overview.most_used}
        describe={({ used, served }) => `used ${count(used)} of ${count(served)}`}
      />
      <Board
        title="Most wasteful"
        note="Tokens with no evidence"
        none="No fact is mostly unused."
        facts={overview.most_wasteful}
        describe={({ unused_tokens, served }) => `${plural(unused_tokens, 'token')} in ${plural(served, 'pack')}`}
      />
      <Board
        title="Most missed"
        note="Its file was edited without it"
        none="Agents had the facts for every file they edited."
        facts={overview.most_missed}
        describe={({ missed }) => `missed in ${plural(missed, 'session')}`}
      />
    </div>
  );
}
