import { join } from 'node:path';
import { unique } from '#platform/collections';
import { readInside, statOrNull } from '#platform/files';
import { redact } from '#platform/secrets';
import type { Database } from '#platform/sqlite';
import { decodeText, stripControls } from '#platform/text';
import { parseYamlTree, type YamlField } from '#platform/yaml/tree';
import type { Diagnostic } from '#shared/diagnostics';
import { LIMITS } from '#shared/limits';
import { sourceOfKey } from '../fact-keys';
import { compileEntry, readCheckEntry } from '../sources/checks/written-check';
import type { Problem } from '../sources/source';
import type { Repository } from '../workspace/repository';
import type { Deadline } from './deadline';
import { currentKeys } from './former-keys';
import { CHECKS_FILE, type NamedFacts } from './named-facts';
import { isLeftOut } from './paths';
import { factWithKey, linkedFacts } from './queries';
import { keysRedactedAnew } from './redacted-keys';

const MOST_WRITTEN = 100_000;

function entriesOfFile({ root }: Repository, problems: Problem[]): YamlField[] {
  if (!statOrNull(join(root, CHECKS_FILE))) return [];
  const decoded = decodeText(readInside(root, CHECKS_FILE, LIMITS.sourceBytes));
  const tree = 'code' in decoded ? { root: null, refusal: decoded } : parseYamlTree(decoded.text);
  if (tree.refusal) problems.push({ severity: 'error', ...tree.refusal });
  if (tree.refusal || !tree.root || tree.root.kind === 'empty') return [];
  const fields = tree.root.kind === 'map' ? tree.root.fields : [{ key: '', line: 1, value: tree.root }];
  return fields.flatMap(({ key, line, value }) => {
    if (key === 'checks' && value.kind === 'map') return value.fields;
    const message = 'must hold only "checks", a map from a fact’s key to its check';
    if (key !== '$schema' && !(key === 'checks' && value.kind === 'empty'))
      problems.push({ severity: 'error', code: 'INVALID_CHECK', line, message });
    return [];
  });
}

/** Reads the written checks, and finds the fact that each of their keys and of `others` names. The file overrides a `.ctx`. */
export async function matchKeys(
  catalog: Database,
  repository: Repository,
  others: string[],
  deadline: Deadline,
): Promise<NamedFacts> {
  const problems: Problem[] = [];
  const entries = entriesOfFile(repository, problems);
  const isPresent = (key: string): boolean => !!factWithKey(catalog, key) || isLeftOut(catalog, sourceOfKey(key));
  const gone = unique([...others, ...entries.map(({ key }) => key)]).filter((key) => !isPresent(key));
  const followed = repository.git ? await currentKeys(catalog, repository.root, gone, deadline) : [];
  const former = new Map(followed.map(([key, current]) => [key, current]));
  const lost = gone.filter((key) => !former.has(key));
  for (const [key, current] of keysRedactedAnew(catalog, repository.root, lost)) former.set(key, current);
  const inCtx = linkedFacts(catalog, 'check', ['written'], MOST_WRITTEN);
  const checks = new Map(inCtx.flatMap(({ key, written }) => (written ? [[key, written]] : [])));

  // An entry under the present key comes last, and so wins over one under a former key.
  for (const { key, line, value } of entries.toSorted(
    (a, b) => Number(former.has(b.key)) - Number(former.has(a.key)),
  )) {
    const [read, fact] = [readCheckEntry(value), factWithKey(catalog, former.get(key) ?? key)];
    if ('fault' in read) {
      problems.push({
        severity: 'error',
        code: 'INVALID_CHECK',
        line,
        message: `the check of "${key}" is not used: ${read.fault}`,
      });
    } else if (fact) {
      const written = compileEntry(read.entry, fact);
      const own = written.isOff ? undefined : (written.own ?? fact.written?.own);
      // Nobody has confirmed what new words have made of a check, and only such a one may block.
      const isUnconfirmed =
        written.onBreak === 'block' && !own && followed.some(([each, , hasSameCheck]) => each === key && !hasSameCheck);
      checks.set(fact.key, isUnconfirmed ? { onBreak: 'remind' } : { ...written, own });
      if (isUnconfirmed && fact.check)
        problems.push({
          severity: 'warning',
          code: 'UNCONFIRMED_CHECK',
          line,
          message: `"${key}" was reworded to another check, which only reminds until it is set to block again`,
        });
      if (!written.isOff && !own && !fact.check)
        problems.push({
          severity: 'warning',
          code: 'NO_CHECK',
          line,
          message: `the text of "${key}" gives no check to confirm`,
        });
    } else if (gone.includes(key)) {
      problems.push({ severity: 'warning', code: 'UNKNOWN_KEY', line, message: `"${key}" matches no fact` });
    }
  }
  const diagnostics = problems
    .toSorted((a, b) => a.line - b.line)
    .map((problem): Diagnostic => ({ ...problem, path: CHECKS_FILE, message: redact(stripControls(problem.message)) }));
  return { checks: [...checks], formerKeys: [...former], diagnostics };
}
