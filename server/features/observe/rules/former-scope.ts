import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { OwnCheck } from '#memory/fact';
import type { Delivery } from '#memory/ledger/receipts';
import { sourceAt } from '#memory/sources/formats';
import { folderOf } from '#platform/repo-path';

/** Where a rule applied in the file from which an agent had it. */
export function formerScope({ catalog }: Memory, { source, signs }: Delivery): OwnCheck['scope'] {
  const [neighbour] = source.endsWith('.ctx') ? [] : factsWith(catalog, 'source', [source]);
  const { folder, patterns } = signs?.check?.scope ??
    neighbour ?? { folder: sourceAt(source)?.folder ?? folderOf(source), patterns: [] };
  return { folder, patterns };
}
