import type { ReactNode } from 'react';
import type { SettingReport } from '#shared/config';
import { Badge } from '../../ui/badge';
import { Card, Rows } from '../../ui/card';
import { Code, Prose } from '../../ui/prose';
import { Empty } from '../../ui/states';

const GROUPS: [title: string, keys: RegExp][] = [
  ['Packs', /^(budget|scoring|index|pins|mutes)/],
  ['Privacy and retention', /^(ignore|retention)/],
  ['Review', /^(auto_|conflict_|history)/],
  ['Integrations', /./],
];

function shown(value: unknown): string {
  if (Array.isArray(value)) return value.join(', ') || 'none';
  return typeof value === 'string' ? value : JSON.stringify(value ?? 'none').replaceAll('"', '');
}

function SettingRow({ setting }: { setting: SettingReport }): ReactNode {
  const { key, value, layer, description } = setting;
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-5 gap-y-1 px-4 py-2.5 sm:grid-cols-[minmax(0,1fr)_13rem_5.5rem]">
      <div className="max-sm:col-span-2">
        <Code>{key}</Code>
        <p className="text-muted">
          <Prose text={description} />
        </p>
      </div>
      <div>
        <span className="font-medium">
          <Code>{shown(value)}</Code>
        </span>
        {layer !== 'default' && <p className="text-muted text-xs/5">by default {shown(setting.default)}</p>}
      </div>
      <div className="text-right">
        <Badge tone={layer === 'default' ? 'neutral' : 'accent'}>{layer}</Badge>
      </div>
    </li>
  );
}

export function SettingGroups({ settings }: { settings: SettingReport[] }): ReactNode {
  if (settings.length === 0) {
    return (
      <Card>
        <Empty title="Every setting has its default value" />
      </Card>
    );
  }
  return GROUPS.map((group) => {
    const members = settings.filter(({ key }) => GROUPS.find(([, keys]) => keys.test(key)) === group);
    return (
      members.length > 0 && (
        <Card key={group[0]} title={group[0]}>
          <Rows>
            {members.map((setting) => (
              <SettingRow key={setting.key} setting={setting} />
            ))}
          </Rows>
        </Card>
      )
    );
  });
}
