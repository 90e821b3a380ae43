import { ruleRecord, type RuleRecord } from '#features/observe/rules/record';
import { ruleDetail } from '#features/observe/rules/rules';
import { CHECKS_FILE } from '#memory/catalog/named-facts';
import type { Fact } from '#memory/fact';
import { entryFault } from '#memory/sources/checks/written-check';
import type { Workspace } from '#memory/workspace';
import { CtxkitError } from '#platform/errors';
import { fromStored } from '#platform/sqlite';
import { isMap, memberOf, withMember, type Data, type DataMap } from '#platform/yaml/data';
import type { CheckEntry } from '#shared/checks';
import type { OnBreakInput, RuleDetail, SetCheckInput } from '#shared/rules';
import { editSettingsFile } from './settings-file';

export function asData(entry: CheckEntry): Data {
  return fromStored<Data>(JSON.stringify(entry));
}

/** An edit of the checks file that changes one fact's entry, and brings it under the key that the fact has now. */
export function entryEdit(
  record: RuleRecord,
  { key }: Fact,
  change: (entry: Data | undefined) => Data | undefined,
): (data: DataMap) => DataMap {
  return (data) => {
    const stored = memberOf(data, 'checks');
    const entries = isMap(stored) ? stored : {};
    const former = Object.keys(entries).filter((name) => name !== key && record.factOf(name)?.key === key);
    const others = former.reduce((map, name) => withMember(map, name, undefined), entries);
    const [entry] = [key, ...former].flatMap((name) => [memberOf(entries, name)].filter((each) => each !== undefined));
    return withMember(data, 'checks', withMember(others, key, change(entry)));
  };
}

/** Confirms, replaces or turns off a fact's check in the checks file. The answer has past sessions judged by it. */
export async function setCheck(workspace: Workspace, { key, check }: SetCheckInput): Promise<RuleDetail> {
  const record = await ruleRecord(workspace);
  const fact = record.require(key);
  const onlyConfirms = check !== null && check !== 'off' && Object.keys(check).join() === 'on_break';
  const fault =
    onlyConfirms && !fact.check && !fact.written?.own
      ? 'its text gives no check to confirm'
      : check && entryFault(check);
  if (fault) throw new CtxkitError('invalid', `The check was not saved: ${fault}.`);
  const verb = check === null ? 'Reset' : check === 'off' ? 'Turn off' : onlyConfirms ? 'Confirm' : 'Write';
  const edit = entryEdit(record, fact, () => (check === null ? undefined : asData(check)));
  await editSettingsFile(workspace, CHECKS_FILE, `${verb} the check of ${fact.key}`, edit);
  return ruleDetail(workspace, { key: fact.key });
}

export function onBreakEdit(record: RuleRecord, { key, on_break }: OnBreakInput): (data: DataMap) => DataMap {
  return entryEdit(record, record.require(key), (entry) => withMember(isMap(entry) ? entry : {}, 'on_break', on_break));
}

/** Says what a break does, and leaves the check as it is. That confirms one which was read from the text. */
export async function setOnBreak(workspace: Workspace, { key, on_break }: OnBreakInput): Promise<RuleDetail> {
  const record = await ruleRecord(workspace);
  const fact = record.require(key);
  if (!record.ruleOf(fact).check)
    throw new CtxkitError('invalid', 'That rule has no check, so nothing can break it.', {
      hint: 'Write its check first.',
    });
  const edit = onBreakEdit(record, { key, on_break });
  await editSettingsFile(workspace, CHECKS_FILE, `Set the check of ${fact.key} to ${on_break}`, edit);
  return ruleDetail(workspace, { key: fact.key });
}
