import type { ReactNode } from 'react';
import type { SettingChange, SettingInput, SettingReport } from '#shared/config';
import { errorWith, useAction } from '../../api/queries';
import { ErrorNotice } from '../../domain/page';
import { Button } from '../../ui/button';
import { Input, Select, TextArea, type Choice } from '../../ui/fields';
import { Prose } from '../../ui/prose';

export function shown(value: unknown): string {
  if (Array.isArray(value)) return value.join(', ') || 'none';
  return typeof value === 'string' ? value : JSON.stringify(value ?? 'none').replaceAll('"', '');
}

/** A list starts from the repository's own lines, since those of other layers are not its to change. */
export function startingText({ value, in_repository }: SettingReport): string {
  if (Array.isArray(value)) return Array.isArray(in_repository) ? in_repository.join('\n') : '';
  return value === null ? '' : shown(value);
}

/** Only the user can turn it on, so while it is off the repository has nothing to change. */
export function canChange({ restriction, value, in_repository }: SettingReport): boolean {
  return restriction === null || in_repository !== null || !['false', 'none'].includes(shown(value));
}

interface EditorProps {
  setting: SettingReport;
  agent: string | undefined;
  text: string;
  onType: (text: string) => void;
  onClose: (change?: SettingChange) => void;
}

function focusOnce(control: HTMLElement | null): void {
  if (navigator.userActivation.isActive) control?.focus();
}

function Control({ setting, text, onType }: Pick<EditorProps, 'setting' | 'text' | 'onType'>): ReactNode {
  const common = {
    ref: focusOnce,
    'aria-label': `New value of ${setting.key}`,
    value: text,
    onChange: (event: { target: { value: string } }) => onType(event.target.value),
  };
  if (setting.choices.length > 0)
    return <Select {...common} choices={setting.choices.map((each): Choice => [each, each])} />;
  if (!Array.isArray(setting.value)) return <Input {...common} spellCheck={false} className="w-44 font-mono" />;
  return (
    <TextArea {...common} rows={3} spellCheck={false} placeholder="One on each line" className="font-mono text-xs/5" />
  );
}

export function SettingEditor({ setting, agent, text, onType, onClose }: EditorProps): ReactNode {
  const { key, in_repository, restriction } = setting;
  const value = Array.isArray(setting.value) ? text.split('\n').flatMap((line) => line.trim() || []) : text.trim();
  const save = useAction(
    (api, next: SettingInput['value']) => api.config.$post({ json: { key, value: next, agent } }),
    onClose,
  );
  return (
    <form
      className="col-span-full flex flex-col gap-2 pt-1"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate(value);
      }}
    >
      <div className="flex flex-wrap gap-2">
        <Control setting={setting} text={text} onType={onType} />
        <Button type="submit" variant="primary" disabled={save.isPending || value === ''}>
          Save{agent && ` for ${agent}`}
        </Button>
        {in_repository !== null && (
          <Button disabled={save.isPending} onClick={() => save.mutate(null)}>
            Unset
          </Button>
        )}
        <Button onClick={() => onClose()}>Cancel</Button>
      </div>
      <ErrorNotice error={errorWith(save, value) ?? errorWith(save, null)} />
      {restriction && !save.error && (
        <p className="text-muted">
          <Prose text={restriction} />
        </p>
      )}
    </form>
  );
}
