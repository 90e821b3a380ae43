import { currentRuleFiles, factsLoadedFrom, ruleFilesAt } from '#features/observe/host-files/rule-files';
import { findHost, HOSTS } from '#hosts/registry';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { agentsOfSessions } from '#memory/ledger/sessions';
import { sourceAt } from '#memory/sources/formats';
import { unique } from '#platform/collections';
import type { Database } from '#platform/sqlite';

/**
 * The hosts that read one of these facts from its file by themselves, so that no mute keeps it from their agents.
 * Until a session shows which hosts the team uses, it may be any.
 */
export function hostsLoading(memory: Memory, ledger: Database, facts: Fact[]): string[] {
  const seen = unique(agentsOfSessions(ledger).flatMap((agent) => findHost(agent) ?? []));
  const ruleFiles = currentRuleFiles(memory);
  const loading = (seen.length > 0 ? seen : HOSTS).filter(({ rules }) =>
    facts.some(({ id, source, folder }) => {
      if (rules.scopedFormats?.includes(sourceAt(source)?.format ?? '')) return true;
      const paths = ruleFilesAt(ruleFiles, rules, { cwd: folder, files: [] }, []);
      return factsLoadedFrom(memory, rules, paths, ruleFiles).some((loaded) => loaded.id === id);
    }),
  );
  return loading.map(({ title }) => title);
}
