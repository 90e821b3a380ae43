import { wordTest } from '#shared/word-test';
import { useCheckout } from '../api/checkout';
import { useApi } from '../api/queries';
import {
  effectivePath,
  factPath,
  playgroundPath,
  receiptPath,
  rulesPath,
  sessionPath,
  settingPath,
} from '../domain/links';
import { useDebounced } from '../ui/debounce';
import { timeAgo } from '../ui/format';
import { pagesFor } from './pages';

export interface Result {
  to: string;
  text: string;
  detail?: string;
  /** It answers what was typed a moment ago. It stays so that the list does not flicker, and cannot be opened. */
  isStale?: boolean;
}

type Group = [heading: string, results: Result[] | undefined];

interface Results {
  groups: [heading: string, results: Result[]][];
  /** Whether everything has been found for the text as it is now. */
  isCurrent: boolean;
  error: Error | null;
}

/** A file's path or name, a setting's key or an item's id. */
function namesOf({ text, detail }: Result): (string | undefined)[] {
  return [text, text.split('/').at(-1), detail?.split(' ')[0]];
}

/** A group whose first result is named by exactly what was typed comes first. */
function exactFirst(groups: Group[], text: string): Group[] {
  const isExact = ([heading, results]: Group): boolean =>
    heading !== 'Facts' &&
    results?.[0] !== undefined &&
    namesOf(results[0]).some((name) => name?.toLowerCase() === text.toLowerCase());
  return groups.toSorted((a, b) => Number(isExact(b)) - Number(isExact(a)));
}

export function useResults(typed: string): Results {
  const text = useDebounced(typed);
  const options = { enabled: text !== '', keepPrevious: true };
  const found = useApi(['find', text], (api) => api.find.$get({ query: { text, limit: 4 } }), options);
  const asked = { query: { text, limit: 3 } };
  const sessions = useApi(['search-sessions', text], (api) => api.sessions.$get(asked), options);
  const receipts = useApi(['search-receipts', text], (api) => api.receipts.$get(asked), options);
  const pages = pagesFor(useCheckout().data).flatMap(({ path, navigation }) =>
    navigation && wordTest(typed)(navigation.label) ? [{ to: path, text: navigation.label }] : [],
  );
  if (typed === '') return { groups: [['Pages', pages]], isCurrent: true, error: null };

  const queries = [found, sessions, receipts];
  const isCurrent =
    text === typed && queries.every(({ isPending, isPlaceholderData }) => !isPending && !isPlaceholderData);
  const { facts = [], files, items, settings } = found.data ?? {};
  const byId = /^f-[0-9a-f]{6,12}$/.test(text) ? [{ to: factPath(text), text: `Open ${text}` }] : [];
  const inMemory = facts.map(({ key, content, source, line }) => ({
    to: factPath(key),
    text: content.replaceAll(/`|\*\*/g, ''),
    detail: `${source.replace(/^.{12,}\//, '…/')}:${line}`,
  }));
  const groups: Group[] = [
    ['Facts', [...byId, ...inMemory]],
    [
      'Files',
      files?.map(({ path, is_source }) =>
        is_source
          ? { to: rulesPath(path), text: path, detail: 'its rules' }
          : { to: effectivePath(path), text: path, detail: 'its context' },
      ),
    ],
    [
      'Work items',
      items?.map(({ id, title, status }) => ({
        to: `/work?item=${encodeURIComponent(id)}`,
        text: title,
        detail: `${id} · ${status.replaceAll('_', ' ')}`,
      })),
    ],
    ['Settings', settings?.map(({ key, description }) => ({ to: settingPath(key), text: description, detail: key }))],
    [
      'Sessions',
      sessions.data?.sessions.map(({ id, title, started_at }) => ({
        to: sessionPath(id),
        text: title ?? id,
        detail: timeAgo(started_at),
      })),
    ],
    [
      'Receipts',
      receipts.data?.receipts.map(({ id, request, served_at }) => ({
        to: receiptPath(id),
        text: request,
        detail: timeAgo(served_at),
      })),
    ],
    ['Playground', found.data && [{ to: playgroundPath({ request: text }), text: `See what “${text}” would get` }]],
  ];
  const marked = exactFirst(groups, text).map(([heading, results = []]): Results['groups'][number] => [
    heading,
    results.map((result) => ({ ...result, isStale: !isCurrent })),
  ]);
  return { groups: [['Pages', pages], ...marked], isCurrent, error: queries.find(({ error }) => error)?.error ?? null };
}
