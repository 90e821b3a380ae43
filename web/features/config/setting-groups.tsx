import { useState, type ReactNode } from 'react';
import type { LayerName, SettingChange, SettingReport } from '#shared/config';
import { useAction } from '../../api/queries';
import { useDraft } from '../../domain/draft';
import { ErrorNotice } from '../../domain/page';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card, Rows } from '../../ui/card';
import { Code, Prose } from '../../ui/prose';
import { canChange, SettingEditor, shown, startingText } from './setting-editor';

const GROUPS: [title: string, keys: RegExp][] = [
  ['Packs', /^(budget|scoring\.(mode|floor|rules_share)|pins|mutes)/],
  ['Hooks', /^hooks/],
  ['Privacy and retention', /^(ignore|retention)/],
  ['Review', /^(auto_|conflict_|history)/],
  ['Weights and shares', /^(scoring|index)/],
  ['Other', /./],
];

const LAYERS: Record<LayerName, string> = {
  request: 'request',
  agent: 'agent',
  workspace: 'repository',
  global: 'your own',
  default: 'default',
};

function Saved({ change: { id, path }, onUndone }: { change: SettingChange; onUndone: () => void }): ReactNode {
  const undo = useAction((api) => api.config.undo.$post({ json: { id: id ?? '' } }), onUndone);
  return (
    <div className="col-span-full flex flex-col gap-2">
      <p className="flex flex-wrap items-center gap-2">
        <output>
          {id === null ? 'It says so already in' : 'Saved in'} <Code>{path}</Code>.
        </output>
        {id !== null && (
          <Button disabled={undo.isPending} onClick={() => undo.mutate()}>
            Undo
          </Button>
        )}
      </p>
      <ErrorNotice error={undo.error} />
    </div>
  );
}

function SettingRow({ setting, agent }: { setting: SettingReport; agent: string | undefined }): ReactNode {
  const { key, value, layer, description, restriction } = setting;
  const [text, type, discard] = useDraft<string | null>(`setting.${agent ?? ''}.${key}`, null);
  const [saved, setSaved] = useState<SettingChange>();
  const close = (change?: SettingChange): void => {
    discard();
    setSaved(change);
  };
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-5 gap-y-1.5 px-4 py-2.5 sm:grid-cols-[minmax(0,1fr)_11rem_4.5rem]">
      <div className="max-sm:col-span-2">
        <Code>{key}</Code>
        <p className="text-muted">
          <Prose text={canChange(setting) ? description : `${description} ${restriction}`} />
        </p>
      </div>
      <div>
        <span className="font-medium">
          <Code>{shown(value)}</Code>
        </span>{' '}
        {layer !== 'default' && (
          <>
            <Badge tone="accent">{LAYERS[layer]}</Badge>
            <p className="text-muted text-xs/5">by default {shown(setting.default)}</p>
          </>
        )}
      </div>
      {text === null && canChange(setting) && (
        <Button data-row aria-label={`Change ${key}`} onClick={() => type(startingText(setting))}>
          Change
        </Button>
      )}
      {text !== null && <SettingEditor setting={setting} agent={agent} text={text} onType={type} onClose={close} />}
      {text === null && saved && <Saved change={saved} onUndone={() => close()} />}
    </li>
  );
}

export function SettingGroups({
  settings,
  agent,
}: {
  settings: SettingReport[];
  agent: string | undefined;
}): ReactNode {
  return GROUPS.map((group) => {
    const members = settings.filter(({ key }) => GROUPS.find(([, keys]) => keys.test(key)) === group);
    return (
      members.length > 0 && (
        <Card key={group[0]} title={group[0]}>
          <Rows>
            {members.map((setting) => (
              <SettingRow key={`${agent} ${setting.key}`} setting={setting} agent={agent} />
            ))}
          </Rows>
        </Card>
      )
    );
  });
}
