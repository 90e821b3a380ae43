import { ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import type { RepositoryList, RepositorySummary } from '#shared/server';
import { plural } from '../ui/format';

export function useCurrentRepository(list: RepositoryList | undefined): RepositorySummary | undefined {
  const [parameters] = useSearchParams();
  return list?.repos.find(({ id }) => id === (parameters.get('repo') ?? list.default));
}

function scopeOf({ id, worktrees }: RepositorySummary, worktree: string | undefined): string {
  const isFirst = worktree === undefined || worktree === worktrees[0]?.id;
  return new URLSearchParams(isFirst ? { repo: id } : { repo: id, worktree }).toString();
}

/** A native select lies over the card, so that it works by keyboard and on a phone. */
export function RepositorySwitcher({ list }: { list: RepositoryList | undefined }): ReactNode {
  const [parameters] = useSearchParams();
  const navigate = useNavigate();
  const current = useCurrentRepository(list);
  const worktrees = current?.worktrees ?? [];
  const worktree = worktrees.find(({ id }) => id === parameters.get('worktree')) ?? worktrees[0];
  const facts = [worktree?.branch ?? 'no branch', worktrees.length > 1 && plural(worktrees.length, 'worktree')];
  return (
    <div className="bg-card has-focus-visible:outline-accent hover:bg-hover relative flex h-13 items-center gap-1 rounded-lg border px-2.5 has-focus-visible:outline-2">
      <div className="min-w-0 flex-1">
        <p className="truncate font-semibold">{current?.name ?? (list && 'Choose a repository')}</p>
        <p className="text-muted truncate font-mono text-xs/5">{current && facts.filter(Boolean).join(' · ')}</p>
      </div>
      <ChevronsUpDown aria-hidden className="text-muted size-3.5 shrink-0" />
      <select
        aria-label="Repository"
        value={current ? scopeOf(current, worktree?.id) : ''}
        onChange={(event) => void navigate(`/?${event.target.value}`)}
        className="bg-card absolute inset-0 w-full cursor-pointer opacity-0"
      >
        {!current && <option value="">Choose a repository</option>}
        {list?.repos.flatMap((repository) =>
          repository.worktrees.map(({ id, path, branch }) => (
            <option key={path} value={scopeOf(repository, id)}>
              {[repository.name, branch, path].filter(Boolean).join(' · ')}
            </option>
          )),
        )}
      </select>
    </div>
  );
}
