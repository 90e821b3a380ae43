import type { DriftFinding } from '#shared/drift';
import { useApi } from '../../api/queries';

/** The hosts that read a finding's line by themselves, whatever ctxkit holds back. Undefined until that is known. */
export function useLoadingHosts({ fact }: DriftFinding): string[] | undefined {
  const param = { key: encodeURIComponent(fact?.key ?? '') };
  const isRule = fact?.section === 'rules';
  const { data } = useApi(['loading-hosts', param], (api) => api.facts[':key'].$get({ param, query: { limit: 1 } }), {
    enabled: isRule,
  });
  return isRule ? data?.current?.loaded_by : [];
}
