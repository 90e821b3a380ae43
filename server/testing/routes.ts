import type { TestRepo } from './repo';

type Api = ReturnType<TestRepo['api']>;
type Values = Record<string, unknown>;

export interface Route {
  /** Such as `GET /facts/{key}`. */
  name: string;
  /** The names in its path, its query and its body. */
  fields: string[];
  /** Calls it with valid input, to which `values` are added. */
  call: (values?: Values, headers?: Record<string, string>) => ReturnType<Api>;
}

/** A valid value for each field that some route requires. `ROUTE field` is for one route only. */
const SAMPLES: Values = {
  id: 'x',
  key: 'x',
  fact: 'x',
  receipt: 'x',
  event_id: 'x',
  check: 'off',
  on_break: 'remind',
  checks: [{ key: 'x', check: { never_run: 'x' } }],
  decision: 'reject',
  session_id: 'x',
  request: 'the retry of a failed charge',
  query: 'the retry',
  text: 'Refunds are slow.',
  path: '.ctx',
  ctx_path: '.ctx',
  original_path: 'CLAUDE.md',
  sources: ['AGENTS.md', 'CLAUDE.md'],
  revision: '1',
  version: '1',
  verdict: 'helpful',
  event_type: 'tool_success',
  tool_name: 'Bash',
  action: 'verify',
  ids: ['x'],
  url: 'x',
  config: 'budget: 1000',
  'POST /config key': 'budget',
  'POST /config value': '1000',
  'GET /rules/file source': '.ctx',
  'POST /rules/move-entries keys': ['x'],
  'POST /rules/move-entries to': 'src',
  'PATCH /sessions/{id} status': 'completed',
  'PATCH /proposals/{id} status': 'approved',
};

function routeOf(api: Api, method: string, template: string, { parameters, requestBody }): Route {
  const name = `${method} ${template}`;
  const { properties = {}, required = [] } = requestBody?.content['application/json'].schema ?? {};
  const schemas = { ...Object.fromEntries(parameters.map((each) => [each.name, each.schema])), ...properties };
  const needed = [...parameters.filter((each) => each.required).map((each) => each.name), ...required];
  const samples = needed.map((field) => {
    const sample = SAMPLES[`${name} ${field}`] ?? SAMPLES[field];
    if (sample === undefined) throw new Error(`${name} requires "${field}", which has no entry in SAMPLES.`);
    return [field, sample];
  });
  const call = (values = {}, headers = {}) => {
    const input = { ...Object.fromEntries(samples), ...values };
    const path = template.replaceAll(/\{(\w+)\}/g, (_, field) => encodeURIComponent(input[field]));
    const rest = Object.entries(input)
      .filter(([field]) => !template.includes(`{${field}}`))
      .map(([field, value]) => [field, schemas[field]?.type === 'array' ? [value].flat() : value]);
    if (method !== 'GET') return api(method, path, Object.fromEntries(rest), headers);
    return api(method, `${path}?${new URLSearchParams(rest).toString()}`, undefined, headers);
  };
  return { name, fields: Object.keys(schemas), call };
}

/** Every route, as openapi.json lists them. */
export async function routesOf(api: Api): Promise<Route[]> {
  const { paths } = (await api('GET', '/openapi.json')).body;
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) =>
      routeOf(api, method.toUpperCase(), path.replace('/api/v1', ''), operation),
    ),
  );
}
