import type { Workspace } from '#memory/workspace';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { unique } from '#platform/collections';
import { plural } from '#platform/text';
import { isMap, itemsOf, memberOf, withMember } from '#platform/yaml/data';
import { editSettingsFile } from '../changes/settings-file';

/** Dismisses findings or brings them back. It goes in the repository's config, so that it holds in CI and for teammates. */
export async function setDismissed(workspace: Workspace, ids: string[], isDismissed: boolean): Promise<void> {
  const reason = `${isDismissed ? 'Dismiss' : 'Restore'} ${plural(ids.length, 'drift finding')}`;
  await editSettingsFile(workspace, WORKSPACE_CONFIG, reason, (data) => {
    const section = memberOf(data, 'drift');
    const drift = isMap(section) ? section : {};
    const others = itemsOf(memberOf(drift, 'dismissed')).filter((other) => !ids.some((id) => id === other));
    return withMember(
      data,
      'drift',
      withMember(drift, 'dismissed', isDismissed ? unique([...others, ...ids]) : others),
    );
  });
}
