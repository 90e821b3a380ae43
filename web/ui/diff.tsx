import type { ReactNode } from 'react';
import { classes } from './classes';
import { Code } from './prose';
import { readable, type Segment } from './segments';

export const ADDED = 'bg-good-soft text-good rounded-sm no-underline';
export const REMOVED = 'bg-bad-soft text-bad rounded-sm line-through';

/** The backticks stay, since they are part of what gets written. */
function withCode(text: string): ReactNode[] {
  return text.split(/(`[^`\n]+`)/).map((part, index) => (index % 2 === 1 ? <Code key={index}>{part}</Code> : part));
}

export function WordDiff({ segments }: { segments: Segment[] }): ReactNode {
  return (
    <span className="wrap-anywhere whitespace-pre-wrap">
      {readable(segments).map(({ kind, text }, index) => {
        if (kind === 'added')
          return (
            <ins key={index} className={classes(ADDED, 'px-px')}>
              {withCode(text)}
            </ins>
          );
        return kind === 'removed' ? (
          <del key={index} className={classes(REMOVED, 'mr-0.5 px-px')}>
            {withCode(text)}
          </del>
        ) : (
          <span key={index}>{withCode(text)}</span>
        );
      })}
    </span>
  );
}

const LINE_STYLES: Record<string, string> = {
  '+': 'bg-good-soft text-good',
  '-': 'bg-bad-soft text-bad',
  '@': 'text-muted bg-page',
  '\\': 'text-muted',
};

/** Each line keeps its sign, so colour is not the only signal. */
function Hunks({ diff }: { diff: string }): ReactNode {
  const lines = diff.replace(/\n$/, '').split(/\r?\n/);
  const start = lines.findIndex((line) => line.startsWith('@@'));
  if (start === -1) return <p className="text-muted px-4 py-3">No difference.</p>;
  return (
    <div className="font-mono text-xs/5">
      {lines.slice(start).map((line, index) => (
        <div
          key={index}
          className={classes('min-h-5 px-4 wrap-anywhere whitespace-pre-wrap', LINE_STYLES[line.charAt(0)])}
        >
          {line}
        </div>
      ))}
    </div>
  );
}

const FILE_START = /^(?=--- .*\r?\n\+\+\+ .*\r?\n@@)/m;

function nameOf(file: string): string | undefined {
  return /^\+\+\+ (?:b\/)?(.*)/m.exec(file)?.[1];
}

/** A long first file would hide that there are others. */
function Contents({ files }: { files: string[] }): ReactNode {
  const linesWith = (file: string, sign: string): number =>
    file.split('\n').filter((line, index) => index > 1 && line.startsWith(sign)).length;
  return (
    <ul aria-label="Changed files" className="px-4 py-2 font-mono text-xs/5 wrap-anywhere">
      {files.map((file, index) => (
        <li key={index}>
          {nameOf(file)} <span className="text-good">+{linesWith(file, '+')}</span>{' '}
          <span className="text-bad">−{linesWith(file, '-')}</span>
        </li>
      ))}
    </ul>
  );
}

/** The hunks of a unified diff, under the name of their file when there are several files or it `isNamed`. */
export function UnifiedDiff({ diff, isNamed = false }: { diff: string; isNamed?: boolean }): ReactNode {
  const files = diff.split(FILE_START);
  if (diff === '' || (files.length === 1 && !isNamed)) return <Hunks diff={diff} />;
  const parts = files.map((file, index) => (
    <div key={index} className="not-first:border-t">
      <h3 className="bg-card sticky top-0 border-b px-4 py-1.5 font-mono text-xs/5 font-semibold wrap-anywhere">
        {nameOf(file)}
        {file.startsWith('--- /dev/null') && <span className="text-muted font-normal"> (new)</span>}
      </h3>
      <Hunks diff={file} />
    </div>
  ));
  return (
    <>
      {files.length > 1 && <Contents files={files} />}
      {parts}
    </>
  );
}
