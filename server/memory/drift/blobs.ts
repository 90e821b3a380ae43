import { git } from '#platform/git';

const MARK = '\u0001ctxkit ';

/** The text of each object that git has, in one call. A name with a space in it is not looked up. */
export async function readBlobs(root: string, names: string[]): Promise<Map<string, string>> {
  const asked = names.filter((name) => !/\s/.test(name));
  if (asked.length === 0) return new Map();
  const input = asked.map((name, index) => `${name} ${index}\n`).join('');
  const records = (await git(root, ['cat-file', `--batch=${MARK}%(rest)`], { input })).split(MARK).slice(1);
  return new Map(
    records.map((record) => [asked[Number.parseInt(record, 10)] ?? '', record.slice(record.indexOf('\n') + 1)]),
  );
}
