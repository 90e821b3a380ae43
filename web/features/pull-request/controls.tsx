import type { ReactNode } from 'react';
import { useApi } from '../../api/queries';
import { useAddress, useTypedText } from '../../domain/address';
import { Card, CardBody } from '../../ui/card';
import { Checkbox, Field, Input, Select, type Choice } from '../../ui/fields';

const TOGGLES = {
  full: { label: 'Long lists', isUsual: false },
  requests: { label: 'Opening requests', isUsual: false },
  decisions: { label: 'Decisions', isUsual: true },
  prompts: { label: 'Every prompt', isUsual: false },
};
type Toggle = keyof typeof TOGGLES;

/** The address holds only what differs from the usual. */
export function isIncluded(read: (name: string) => string, name: Toggle): boolean {
  return read(name) === '' ? TOGGLES[name].isUsual : read(name) === 'on';
}

function Include({ name }: { name: Toggle }): ReactNode {
  const [read, change] = useAddress();
  const { label, isUsual } = TOGGLES[name];
  const set = (isOn: boolean): void => change({ [name]: isOn === isUsual ? '' : isOn ? 'on' : 'off' }, true);
  return <Checkbox label={label} checked={isIncluded(read, name)} onChange={(event) => set(event.target.checked)} />;
}

/** Each id with its title. A title is a prompt, so it is shown here and kept out of the description. */
function useLatestSessions(): Choice[] {
  const { data } = useApi(['sessions', 'latest'], (api) => api.sessions.$get({ query: { limit: '50' } }));
  return (data?.sessions ?? []).map(({ id, title }): Choice => [id, title ?? id]);
}

/** Its id, until its title is known. */
export function useSessionTitle(id: string): string {
  const latest = useLatestSessions().find(([each]) => each === id)?.[1];
  const { data } = useApi(
    ['session', id],
    (api) => api.sessions[':id'].$get({ param: { id: encodeURIComponent(id) }, query: { payloads: false } }),
    { enabled: id !== '' && latest === undefined },
  );
  return latest ?? data?.title ?? id;
}

export function Controls({ usualBase }: { usualBase: string | null | undefined }): ReactNode {
  const [read, change] = useAddress();
  const base = useTypedText('base');
  const chosen = read('session');
  const latest = useLatestSessions();
  const title = useSessionTitle(chosen);
  const older: Choice[] = chosen === '' || latest.some(([id]) => id === chosen) ? [] : [[chosen, title]];
  return (
    <Card>
      <CardBody className="grid items-end gap-3 sm:grid-cols-[13rem_minmax(0,1fr)] xl:grid-cols-[13rem_minmax(0,1fr)_auto]">
        <Field label="Base">
          {(id) => (
            <Input
              id={id}
              placeholder={usualBase ?? 'The main branch'}
              spellCheck={false}
              value={base.text}
              onChange={(event) => base.setText(event.target.value)}
            />
          )}
        </Field>
        <Field label="Session">
          {(id) => (
            <Select
              id={id}
              choices={[['', 'All of this branch'], ...older, ...latest]}
              value={chosen}
              onChange={(event) => change({ session: event.target.value })}
            />
          )}
        </Field>
        <fieldset
          aria-label="Include"
          className="flex min-h-8 flex-wrap items-center gap-x-4 gap-y-2 sm:max-xl:col-span-2"
        >
          <Include name="decisions" />
          <Include name="full" />
          <Include name="requests" />
          <Include name="prompts" />
        </fieldset>
      </CardBody>
    </Card>
  );
}
