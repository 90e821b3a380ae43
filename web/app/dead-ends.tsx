import { useEffect, useRef, type ReactNode } from 'react';
import { useOutletContext } from 'react-router';
import type { Connection } from '../api/live';
import { AppLink } from '../domain/links';
import { Page, PageHeader } from '../domain/page';
import { Button } from '../ui/button';
import { Card, CardBody } from '../ui/card';
import { Snippet } from '../ui/copy';
import { TEXT_LINK } from '../ui/link-styles';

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
