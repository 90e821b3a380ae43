import type { ReactNode } from 'react';
import { useApi } from '../../api/queries';
import { Bootstrap } from '../../domain/bootstrap';
import { ConnectAgent } from '../../domain/connect-agent';
import { AppLink, rulesPath } from '../../domain/links';
import { Loaded } from '../../domain/page';
import { Pages, usePage } from '../../domain/paging';
import { Card, CardBody, Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { plural } from '../../ui/format';
import { ROW_LINK, TEXT_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';

const SOURCES_SHOWN = 12;

function FoundMemory(): ReactNode {
  const page = usePage(SOURCES_SHOWN);
  const query = useApi(['sources', page], (api) => api.sources.$get({ query: page }), { keepPrevious: true });
  return (
    <Loaded query={query}>
      {({ sources, total }) =>
        page.offset === 0 && sources.every(({ facts }) => facts === 0) ? (
          <Bootstrap />
        ) : (
          <Card title="Sources found" note={total > SOURCES_SHOWN && 'Largest first'}>
            <Rows label="Sources">
              {sources.map(({ path, facts }) => (
                <li key={path}>
                  <AppLink data-row to={rulesPath(path)} className={classes(ROW_LINK, 'flex justify-between gap-3')}>
                    <Code>{path}</Code>
                    <span className="text-muted whitespace-nowrap">{plural(facts, 'fact')}</span>
                  </AppLink>
                </li>
              ))}
            </Rows>
            <Pages page={page} total={total} />
          </Card>
        )
      }
    </Loaded>
  );
}

/** Before any activity: how to get some, and the facts that are waiting to be served. */
export function FirstSteps(): ReactNode {
  return (
    <>
      <Card title="Connect an agent">
        <CardBody className="flex flex-col gap-2.5">
          <p className="text-muted">
            Run this in the repository. The agent then gets its facts by itself, and its sessions appear here.
          </p>
          <ConnectAgent />
          <p className="text-muted">
            Any other agent can run <Code>ctxkit inject --request "…"</Code>. To try requests without recording them,
            use the{' '}
            <AppLink to="/playground" className={TEXT_LINK}>
              Playground
            </AppLink>
            .
          </p>
        </CardBody>
      </Card>
      <FoundMemory />
    </>
  );
}
