import { ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { ChosenCheckout, RepositoryList } from '#shared/server';
import { useRepositories } from '../api/checkout';
import { scopeOf } from '../api/scope';
import { plural } from '../ui/format';

/** Every checkout that the daemon serves, with the address that opens it. */
export function checkoutsIn(list: RepositoryList | undefined): { scope: string; label: string }[] {
  return (list?.repos ?? []).flatMap(({ id: repo, name, worktrees }) =>
    worktrees.map(({ id, path, branch }) => ({
      scope: scopeOf(repo, id),
      label: [name, branch, path].filter(Boolean).join(' · '),
    })),
  );
}

/** A native select lies over the card, so that it works by keyboard and on a phone. */
export function RepositorySwitcher({ current }: { current: ChosenCheckout | undefined }): ReactNode {
  const navigate = useNavigate();
  const list = useRepositories();
  const worktrees = list?.repos.find(({ id }) => id === current?.id)?.worktrees.length ?? 1;
  const facts = [current?.worktree.branch ?? 'no branch', worktrees > 1 && plural(worktrees, 'worktree')];
  return (
    <div className="bg-card has-focus-visible:outline-accent hover:bg-hover relative flex h-13 shrink-0 items-center gap-1 rounded-lg border px-2.5 has-focus-visible:outline-2">
      <div className="min-w-0 flex-1">
        <p className="truncate font-semibold">{current?.name ?? (list && 'Choose a repository')}</p>
        <p className="text-muted truncate font-mono text-xs/5">{current && facts.filter(Boolean).join(' · ')}</p>
      </div>
      <ChevronsUpDown aria-hidden className="text-muted size-3.5 shrink-0" />
      <select
        aria-label="Repository"
        value={current ? scopeOf(current.id, current.worktree.id) : ''}
        onChange={(event) => void navigate(`/?${event.target.value}`)}
        className="bg-card absolute inset-0 w-full cursor-pointer opacity-0"
      >
        {!current && <option value="">Choose a repository</option>}
        {checkoutsIn(list).map(({ scope, label }) => (
          <option key={scope} value={scope}>
            {label}
          </option>
        ))}
      </select>
    </div>
  );
}
