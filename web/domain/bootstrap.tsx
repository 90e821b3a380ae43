import { useState, type ReactNode } from 'react';
import type { BootstrapResult } from '#shared/bootstrap';
import { useAction, useApi } from '../api/queries';
import { Button } from '../ui/button';
import { Card, Rows } from '../ui/card';
import { CodeLines } from '../ui/code-lines';
import { Snippet } from '../ui/copy';
import { Checkbox } from '../ui/fields';
import { plural } from '../ui/format';
import { Code } from '../ui/prose';
import { Empty, Notice } from '../ui/states';
import { ErrorNotice, Loaded } from './page';

const FIRST_CTX = 'summary: What this repository is for.\ngotchas:\n  - Something that a newcomer would get wrong.';

function Drafts({ preview: { files, notes } }: { preview: BootstrapResult }): ReactNode {
  const [dropped, setDropped] = useState<string[]>([]);
  const paths = files.map(({ path }) => path).filter((path) => !dropped.includes(path));
  const create = useAction((api) => api.bootstrap.$post({ json: { paths } }));
  const button = (
    <Button variant="primary" disabled={paths.length === 0 || create.isPending} onClick={() => create.mutate()}>
      Create {plural(paths.length, 'file')}
    </Button>
  );
  return (
    <>
      <ErrorNotice error={create.error} />
      {notes.length > 0 && <Notice tone="warn">{notes.join(' ')}</Notice>}
      {files.length === 0 ? (
        <Card>
          <Empty title="Nothing could be drafted from this code">
            <p>
              Save this as <Code>.ctx</Code> in any folder, or add an AGENTS.md:
            </p>
            <Snippet text={FIRST_CTX} label="Copy the example" />
          </Empty>
        </Card>
      ) : (
        <Card title="Drafted from the code" note="Nothing has been written yet" actions={button}>
          <Rows label="Drafts">
            {files.map(({ path, content, facts }) => (
              <li key={path}>
                <div className="flex justify-between gap-3 px-4 py-2.5 font-medium wrap-anywhere">
                  <Checkbox
                    label={path}
                    checked={paths.includes(path)}
                    onChange={(event) =>
                      setDropped(event.target.checked ? dropped.filter((other) => other !== path) : [...dropped, path])
                    }
                  />
                  <span className="text-muted shrink-0 font-normal">{plural(facts, 'fact')}</span>
                </div>
                {paths.includes(path) && <CodeLines lines={content.trimEnd().split('\n')} firstLine={1} />}
              </li>
            ))}
          </Rows>
        </Card>
      )}
    </>
  );
}

/** The empty state of a repository without memory: drafts from its code, shown before anything is written. */
export function Bootstrap(): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const preview = useApi(['bootstrap'], (api) => api.bootstrap.preview.$get({ query: {} }), { enabled: isAsked });
  if (isAsked) return <Loaded query={preview}>{(result) => <Drafts preview={result} />}</Loaded>;
  return (
    <Card>
      <Empty title="This repository has no memory yet">
        ctxkit can draft some from its manifests, imports and history: commands, entry points, and generated files not
        to edit.
        <Button variant="primary" onClick={() => setAsked(true)}>
          Preview a draft
        </Button>
      </Empty>
    </Card>
  );
}
