import type { ReactNode } from 'react';
import { ApiError } from '../../api/client';
import { useAction, useApi } from '../../api/queries';
import { ErrorNotice, Loaded } from '../../domain/page';
import { Button } from '../../ui/button';
import { Card, CardBody, Details } from '../../ui/card';
import { plural } from '../../ui/format';
import { Prose } from '../../ui/prose';
import { Empty } from '../../ui/states';

function List({ items }: { items: string[] }): ReactNode {
  return (
    <ul className="list-disc pl-4">
      {items.map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}

/** What is shared and with whom. Until the clone has joined, it also offers that. */
export function Terms({ hasJoined }: { hasJoined: boolean }): ReactNode {
  const query = useApi(['team-terms'], (api) => api.team.terms.$get({ query: {} }));
  const join = useAction((api, url: string) => api.team.join.$post({ json: { url } }));
  const { error } = query;
  if (error instanceof ApiError && error.code === 'NO_REMOTE')
    return (
      <Card>
        <Empty title="There is nothing to join yet">
          <Prose text={`${error.message} ${error.hint ?? ''}`} />
        </Empty>
      </Card>
    );
  if (error) return <ErrorNotice error={error} />;
  return (
    <Loaded query={query}>
      {({ url, person, sessions, readers, shared, never_shared, when }) => (
        <Card
          title={hasJoined ? 'What you share' : 'What joining would share'}
          note={`${plural(sessions, 'session')}, as ${person}`}
        >
          <CardBody className="flex flex-col items-start gap-3">
            <Details
              rows={[
                ['Who can read it', readers],
                ['Shared', <List key="shared" items={shared} />],
                ['Never shared', <List key="never" items={never_shared} />],
                ['When', <Prose key="when" text={when} />],
              ]}
            />
            {!hasJoined && (
              <>
                <Button variant="primary" disabled={join.isPending} onClick={() => join.mutate(url)}>
                  {join.isPending ? 'Joining…' : 'Join and share'}
                </Button>
                <ErrorNotice error={join.error} />
              </>
            )}
          </CardBody>
        </Card>
      )}
    </Loaded>
  );
}
