import type { Workspace } from '#memory/workspace';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { unique } from '#platform/collections';
import { plural } from '#platform/text';
import { itemsOf } from '#platform/yaml/data';
import { settingIn, withSetting } from '../changes/place-setting';
import { editSettingsFile } from '../changes/settings-file';

/** Dismisses findings or brings them back. It goes in the repository's config, so that it holds in CI and for teammates. */
export async function setDismissed(workspace: Workspace, ids: string[], isDismissed: boolean): Promise<void> {
  const reason = `${isDismissed ? 'Dismiss' : 'Restore'} ${plural(ids.length, 'drift finding')}`;
  await editSettingsFile(workspace, WORKSPACE_CONFIG, reason, (data) => {
    const others = itemsOf(settingIn(data, 'drift.dismissed')).filter((other) => !ids.some((id) => id === other));
    return withSetting(data, 'drift.dismissed', isDismissed ? unique([...others, ...ids]) : others);
  });
}
