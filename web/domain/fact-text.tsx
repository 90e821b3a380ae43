import type { ReactNode } from 'react';
import type { FactSummary } from '#shared/packs';
import { Badge } from '../ui/badge';
import { classes } from '../ui/classes';
import { QUIET_LINK } from '../ui/link-styles';
import { Prose } from '../ui/prose';
import { AppLink, factPath } from './links';
import { SECTION_NAMES } from './wording';

type Shown = Pick<FactSummary, 'id' | 'key' | 'source' | 'line' | 'section' | 'content'> & Partial<FactSummary>;

/** A key file's path and a command are code, although a `.ctx` does not mark them so. */
export function FactContent({ fact: { section, content } }: { fact: Pick<Shown, 'section' | 'content'> }): ReactNode {
  const [, name, rest] = /^([^`*\n]+?): ([^]*)$/.exec(content) ?? [];
  if (name === undefined || rest === undefined) return <Prose text={content} />;
  if (section === 'key_files') return <Prose text={`\`${name}\`: ${rest}`} />;
  if (section === 'commands' && !/[`\n]/.test(rest)) return <Prose text={`${name}: \`${rest}\``} />;
  return <Prose text={section === 'contracts' ? `**${name}**: ${rest}` : content} />;
}

/** A fact with its kind, and its place as a link to its own page. */
export function FactText({ fact }: { fact: Shown }): ReactNode {
  const place = `${fact.source}:${fact.line}`;
  return (
    <div className="min-w-0">
      {fact.section === 'rules' && fact.context && (
        // Cut at the start: the nearest heading says the most.
        <p dir="rtl" className="text-muted truncate text-left text-xs/5">
          <bdi dir="ltr">{fact.context.replaceAll('`', '')}</bdi>
        </p>
      )}
      <p>
        <FactContent fact={fact} /> {fact.section !== 'rules' && <Badge>{SECTION_NAMES[fact.section]}</Badge>}{' '}
        {fact.locked && <Badge>locked</Badge>}
      </p>
      <p className="text-muted font-mono text-xs/6 wrap-anywhere">
        {fact.key === '' ? (
          place
        ) : (
          <AppLink data-row to={factPath(fact.key)} className={classes(QUIET_LINK, 'hover:text-accent')}>
            {place}
          </AppLink>
        )}
      </p>
    </div>
  );
}
