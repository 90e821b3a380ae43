/** Where an imported entry came from. Its `origin` field holds this as `path#id`. */
export interface SpecOrigin {
  /** The spec or constitution, from the repository's root. */
  path: string;
  /** A requirement's own id, such as `FR-001`. Ids restart in each spec. */
  id: string;
}

export function formatOrigin({ path, id }: SpecOrigin): string {
  return `${path}#${id}`;
}

/** A contract with an origin is a requirement. A decision with one is a principle or a clarification. */
export function parseOrigin(origin: string | undefined): SpecOrigin | null {
  const [, path, id] = /^(.+)#([^#]+)$/.exec(origin ?? '') ?? [];
  return path && id ? { path, id } : null;
}
