import { Command } from 'cmdk';
import { useState, type ReactNode } from 'react';
import { useApi } from '../api/queries';
import { factPath, playgroundPath, receiptPath, sessionPath, useGoTo } from '../domain/links';
import { ErrorNotice } from '../domain/page';
import { useDebounced } from '../ui/debounce';
import { Dialog } from '../ui/dialog';
import { timeAgo } from '../ui/format';
import { PAGES } from './pages';

interface Result {
  to: string;
  text: string;
  detail?: string;
}

interface Results {
  groups: [heading: string, results: Result[]][];
  error: Error | null;
}

function useResults(typed: string): Results {
  const text = useDebounced(typed.trim());
  const options = { enabled: text !== '', keepPrevious: true };
  const facts = useApi(
    ['search', text],
    (api) => api.memory.search.$get({ query: { query: text, limit: 6 } }),
    options,
  );
  const receipts = useApi(
    ['search-receipts', text],
    (api) => api.receipts.$get({ query: { text, limit: 4 } }),
    options,
  );
  const sessions = useApi(
    ['search-sessions', text],
    (api) => api.sessions.$get({ query: { text, limit: 3 } }),
    options,
  );
  const pages = PAGES.flatMap(({ path, navigation }) =>
    navigation?.label.toLowerCase().includes(typed.trim().toLowerCase()) ? [{ to: path, text: navigation.label }] : [],
  );
  if (text === '') return { groups: [['Pages', pages]], error: null };
  const byId = /^f-[0-9a-f]{6,12}$/.test(text) ? [{ to: factPath(text), text: `Open ${text}` }] : [];
  const found = facts.data?.results.map(({ key, content, source, line }) => ({
    to: factPath(key),
    text: content,
    detail: `${source}:${line}`,
  }));
  const groups: Results['groups'] = [
    ['Pages', pages],
    ['Facts', [...byId, ...(found ?? [])]],
    [
      'Sessions',
      sessions.data?.sessions.map(({ id, title, started_at }) => ({
        to: sessionPath(id),
        text: title ?? id,
        detail: timeAgo(started_at),
      })) ?? [],
    ],
    [
      'Receipts',
      receipts.data?.receipts.map(({ id, request, served_at }) => ({
        to: receiptPath(id),
        text: request,
        detail: timeAgo(served_at),
      })) ?? [],
    ],
    ['Playground', facts.data ? [{ to: playgroundPath({ request: text }), text: `See what “${text}” would get` }] : []],
  ];
  return { groups, error: facts.error };
}

export function SearchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState('');
  const found = useResults(typed);
  const groups = found.groups.filter(([, results]) => results.length > 0);
  const targets = groups.flatMap(([, results]) => results.map(({ to }) => to));
  const goTo = useGoTo();
  const open = (to: string): void => {
    onClose();
    goTo(to);
  };
  return (
    <Dialog label="Search" onClose={onClose}>
      <Command
        label="Search facts and sessions"
        shouldFilter={false}
        loop
        value={targets.includes(chosen) ? chosen : (targets[0] ?? '')}
        onValueChange={setChosen}
      >
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          maxLength={500}
          placeholder="Search facts and sessions"
          className="h-12 w-full border-b px-4 text-[0.9375rem] outline-none"
        />
        <Command.List className="max-h-[60vh] overflow-y-auto p-1.5">
          {groups.map(([heading, results]) => (
            <Command.Group
              key={heading}
              heading={<span className="text-muted block px-2.5 pt-2 pb-1 text-xs font-medium">{heading}</span>}
            >
              {results.map(({ to, text, detail }) => (
                <Command.Item
                  key={to}
                  value={to}
                  onSelect={() => open(to)}
                  className="aria-selected:bg-accent-soft flex cursor-pointer items-baseline gap-4 rounded-lg px-2.5 py-2"
                >
                  <span className="min-w-0 flex-1 truncate">{text}</span>
                  <span className="text-muted max-w-2/5 truncate font-mono text-xs">{detail}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
        <ErrorNotice error={found.error} />
      </Command>
    </Dialog>
  );
}
