import { useEffect, useRef, type ReactNode } from 'react';
import { Link, useOutletContext } from 'react-router';
import { useRepositories } from '../api/checkout';
import type { Connection } from '../api/live';
import { AppLink } from '../domain/links';
import { Page, PageHeader } from '../domain/page';
import { Button } from '../ui/button';
import { Card, CardBody, Rows } from '../ui/card';
import { Snippet } from '../ui/copy';
import { ROW_LINK, TEXT_LINK } from '../ui/link-styles';
import { Code } from '../ui/prose';
import { checkoutsIn } from './repository-switcher';

export function NotFound(): ReactNode {
  return (
    <Page name="Not found">
      <PageHeader
        title="There is no such page"
        subtitle={
          <AppLink to="/" className={TEXT_LINK}>
            Go to the Overview
          </AppLink>
        }
      />
    </Page>
  );
}

export function Crashed(): ReactNode {
  const connection = useOutletContext<Connection>();
  const wasOffline = useRef(false);
  // A browser does not fetch again a module that once failed, so only a reload brings the page's code.
  useEffect(() => {
    if (connection === 'offline') wasOffline.current = true;
    else if (wasOffline.current) location.reload();
  }, [connection]);
  return (
    <Page name="Error">
      <PageHeader
        title="This page could not be shown"
        subtitle="The daemon may have stopped, or ctxkit may have been upgraded since this tab was opened."
      >
        <Button disabled={connection === 'offline'} onClick={() => location.reload()}>
          Reload
        </Button>
      </PageHeader>
    </Page>
  );
}

/** `path` is where the checkout was, if this tab saw it. */
export function Gone({ path }: { path: string | undefined }): ReactNode {
  const others = checkoutsIn(useRepositories());
  return (
    <Card title="This checkout has been moved or removed" className="mx-auto mb-3.5 max-w-[100rem]">
      <CardBody className="text-muted">
        {path && (
          <>
            It was at <Code>{path}</Code>.{' '}
          </>
        )}
        If it was moved, run <Code>ctxkit dashboard</Code> in its new folder. {others.length > 0 && 'Or open another:'}
      </CardBody>
      {others.length > 0 && (
        <Rows label="Other checkouts">
          {others.map(({ scope, label }) => (
            <li key={scope}>
              <Link data-row to={`/?${scope}`} className={`${ROW_LINK} wrap-anywhere`}>
                {label}
              </Link>
            </li>
          ))}
        </Rows>
      )}
    </Card>
  );
}

export function SignIn(): ReactNode {
  return (
    <main className="mx-auto mt-[20vh] max-w-md px-4">
      <Card>
        <CardBody className="flex flex-col gap-3">
          <h1 className="text-lg font-bold">Sign in to ctxkit</h1>
          <p className="text-muted">
            This browser does not have the daemon’s token. Run this in your repository, and open the link that it
            prints.
          </p>
          <Snippet text="ctxkit dashboard" />
        </CardBody>
      </Card>
    </main>
  );
}
