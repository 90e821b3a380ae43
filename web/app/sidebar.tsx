import { Monitor, Moon, Sun } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { NavLink } from 'react-router';
import type { ChosenCheckout } from '#shared/server';
import { useHref } from '../domain/links';
import { Button } from '../ui/button';
import { NAVIGATION_GROUPS, pagesFor } from './pages';
import { RepositorySwitcher } from './repository-switcher';
import { savedTheme, saveTheme } from './theme';

const THEMES = [
  { theme: 'system', label: 'System theme', Icon: Monitor },
  { theme: 'light', label: 'Light theme', Icon: Sun },
  { theme: 'dark', label: 'Dark theme', Icon: Moon },
];

function ThemePicker(): ReactNode {
  const [current, setCurrent] = useState(savedTheme);
  const choose = (theme: string): void => {
    saveTheme(theme);
    setCurrent(theme);
  };
  return (
    <div className="mt-auto flex gap-0.5 pt-4">
      {THEMES.map(({ theme, label, Icon }) => (
        <Button
          key={theme}
          variant="icon"
          aria-label={label}
          title={label}
          aria-pressed={theme === current}
          onClick={() => choose(theme)}
        >
          <Icon />
        </Button>
      ))}
    </div>
  );
}

export function Sidebar({ checkout }: { checkout: ChosenCheckout | undefined }): ReactNode {
  const hrefOf = useHref();
  return (
    <nav aria-label="Main" className="flex h-full flex-col overflow-y-auto p-2.5">
      <p className="px-2 pt-1 pb-3 text-[0.9375rem] font-bold">ctxkit</p>
      <RepositorySwitcher current={checkout} />
      {checkout &&
        NAVIGATION_GROUPS.map((group) => (
          <div key={group} className="mt-4 flex flex-col gap-px">
            <p className="text-muted px-2 pb-1 text-xs font-medium">{group}</p>
            {pagesFor(checkout).map(
              ({ path, navigation }) =>
                navigation?.group === group && (
                  <NavLink
                    key={path}
                    to={hrefOf(path)}
                    end={path === '/'}
                    className="hover:bg-hover aria-[current=page]:bg-accent-soft aria-[current=page]:text-accent flex h-7.5 items-center justify-between rounded-md px-2 aria-[current=page]:font-semibold"
                  >
                    {navigation.label} {navigation.Count && <navigation.Count />}
                  </NavLink>
                ),
            )}
          </div>
        ))}
      <ThemePicker />
    </nav>
  );
}
