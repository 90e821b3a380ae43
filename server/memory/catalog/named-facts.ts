import { join } from 'node:path';
import { isUnchanged, MISSING, signatureOf } from '#platform/files';
import type { Database } from '#platform/sqlite';
import type { Diagnostic } from '#shared/diagnostics';
import type { WrittenCheck } from '../fact';
import type { Config } from '../workspace/config';
import type { Repository } from '../workspace/repository';
import type { Deadline } from './deadline';
import { readMeta, writeMeta, type Survey } from './meta';
import { linkedRows } from './queries';

export const CHECKS_FILE = '.ctxl/checks.yaml';
export const EXPECTATIONS_FILE = '.ctxl/expectations.yaml';

/** What pins, mutes and written checks say of particular facts, once each key has been matched to its fact. */
export interface NamedFacts {
  /** By the key that the fact has now. */
  checks: [key: string, check: WrittenCheck][];
  /** The keys that name a fact by a wording or a place that it no longer has. */
  formerKeys: [former: string, current: string][];
  diagnostics: Diagnostic[];
}

const NONE: NamedFacts = { checks: [], formerKeys: [], diagnostics: [] };

export async function loadNamedFacts(
  catalog: Database,
  repository: Repository,
  { config, survey, deadline }: { config: Config; survey: Survey; deadline: Deadline },
): Promise<NamedFacts> {
  const signature = signatureOf(join(repository.root, CHECKS_FILE));
  const keys = [...config.all('pins'), ...config.all('mutes')];
  if (signature === MISSING && keys.length === 0 && linkedRows(catalog, 'check', ['written'], 1).length === 0)
    return NONE;
  const inputs = JSON.stringify([survey.digest, keys]);
  const saved = readMeta(catalog, 'named');
  if (saved?.inputs === inputs && isUnchanged(saved.signature, signature)) return saved.named;
  const named = await (await import('./match-keys')).matchKeys(catalog, repository, keys, deadline);
  catalog.write(() => writeMeta(catalog, 'named', { inputs, signature, named }));
  return named;
}
