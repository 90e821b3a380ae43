import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RuleSources } from '#shared/rules';
import { useAddress } from '../../domain/address';
import { Button } from '../../ui/button';
import { count, plural } from '../../ui/format';

interface FilesProps extends RuleSources {
  source: string;
}

/** The file's name, with the browser's own menu laid over it, which any keyboard or phone can search. */
export function FilePicker({ sources, source }: FilesProps): ReactNode {
  const [, change] = useAddress();
  return (
    <span className="outline-accent hover:text-accent relative inline-flex items-center gap-1.5 rounded-md -outline-offset-2 has-focus-visible:outline-2">
      {source}
      <ChevronDown aria-hidden className="size-4 shrink-0" />
      <select
        aria-label="File"
        value={source}
        onChange={(event) => change({ source: event.target.value, rule: '', line: '' })}
        className="bg-card text-ink absolute inset-0 w-full cursor-pointer text-sm font-normal opacity-0"
      >
        {!sources.some(({ path }) => path === source) && <option>{source}</option>}
        {sources.map(({ path, rules, broken_rules }) => (
          <option key={path} value={path}>
            {`${path} · ${plural(rules, 'rule')}${broken_rules > 0 ? `, ${count(broken_rules)} broken` : ''}`}
          </option>
        ))}
      </select>
    </span>
  );
}

/** The counts in the navigation and on the Overview are of all files, so the rest is one click away. */
export function OtherFiles({
  sources,
  source,
  counted,
}: FilesProps & { counted: 'broken_rules' | 'checked_rules' }): ReactNode {
  const [, change] = useAddress();
  const others = sources.filter((each) => each[counted] > 0 && each.path !== source);
  const isBroken = counted === 'broken_rules';
  if (others.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <span className="text-muted mr-1">{isBroken ? 'Also broken in' : 'Other files with checks'}</span>
      {others.map(({ path, [counted]: amount }) => (
        <Button key={path} className="max-w-full" onClick={() => change({ source: path, rule: '', line: '' })}>
          <span className="truncate">{path}</span>{' '}
          <span className={isBroken ? 'text-bad' : 'text-muted'}>{count(amount)}</span>
        </Button>
      ))}
    </div>
  );
}
