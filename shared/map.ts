import * as z from 'zod/mini';
import { diagnostic } from './diagnostics';
import { driftReason } from './drift';
import { name, paging, path, wholeNumber } from './fields';
import { factSummary } from './packs';
import { periodQuery } from './period';
import { OMISSION_REASONS } from './vocabulary';

/** The repository's root is the empty path. */
const folder = z._default(path, '');

/**
 * `served`, `used` and `cannot_tell` count deliveries of facts in the period.
 * `stale` counts findings, and `broken` the sources with an error.
 */
const mapTotals = z.object({
  sources: z.number(),
  facts: z.number(),
  tokens: z.number(),
  served: z.number(),
  used: z.number(),
  cannot_tell: z.number(),
  stale: z.number(),
  conflicts: z.number(),
  broken: z.number(),
});
export type MapTotals = z.infer<typeof mapTotals>;

const mapNode = z.object({
  /** Unique in one answer. */
  id: z.string(),
  /** Null for the folder that was asked for. */
  parent: z.nullable(z.string()),
  /** `rest` stands for the children of its parent that were too many to list. */
  kind: z.enum(['folder', 'source', 'section', 'rest']),
  /** For `rest` and `section`, its parent's. */
  path: z.string(),
  /** A section's name in full, as `GET /map/facts` takes it. */
  section: z.optional(z.string()),
  /** Relative to its parent. A chain of folders with one child each is one node, such as `src/main/java`. */
  name: z.string(),
  /** The folder to open for it: itself, or the one that a source speaks for. */
  folder: z.string(),
  /** Whether asking for this folder would show more than this answer does. */
  has_more: z.boolean(),
  ...mapTotals.shape,
});
export type MapNode = z.infer<typeof mapNode>;

/** GET /map: the tree below a folder, or the sections of `source`. `limit` bounds the nodes, and `offset` skips the folder's largest children. */
export const mapQuery = z.extend(periodQuery, {
  folder,
  source: z.optional(path),
  depth: z._default(wholeNumber(1, 6), 2),
  ...paging(150),
});
export type MapQuery = z.infer<typeof mapQuery>;

export const mapTree = z.object({
  folder: z.string(),
  /** Parents before children, larger before smaller. A node's totals are the sums of its children's. */
  nodes: z.array(mapNode),
  /** How many children the folder has in all. */
  children: z.number(),
});
export type MapTree = z.infer<typeof mapTree>;

/** GET /map/links: the sources in a folder, nearest first, with those that they inherit from or refer to. */
export const mapLinksQuery = z.extend(periodQuery, { folder, limit: paging(60).limit });
export type MapLinksQuery = z.infer<typeof mapLinksQuery>;

export const mapLinks = z.object({
  /** All are sources, and `id` is the path. `parent` is the nearest source above that it inherits from. */
  nodes: z.array(mapNode),
  /** From the heir or the referrer. */
  links: z.array(z.object({ from: z.string(), to: z.string(), kind: z.enum(['inherits', 'ref']) })),
  /** Sources in the folder that were left out. */
  omitted: z.number(),
});
export type MapLinks = z.infer<typeof mapLinks>;

/** GET /map/facts. `own` is the folder's facts, or one source's. `effective` is what agents get for the folder's files. */
export const mapFactsQuery = z.extend(periodQuery, {
  folder,
  source: z.optional(path),
  /** Narrows `own` to one section of the source. */
  section: z.optional(z.string()),
  /** Narrows `effective` to one file. */
  file: z.optional(path),
  /** And to one agent, with the rule files that its host loads. */
  agent: z.optional(name),
  view: z._default(z.enum(['own', 'effective']), 'own'),
  ...paging(50),
});
export type MapFactsQuery = z.infer<typeof mapFactsQuery>;

const mapFact = z.extend(factSummary, {
  origin: z.enum(['own', 'inherited', 'ref']),
  /** In `effective`: what first brings it. The agent's host loads it, a session starts, a file is opened, or a request names one. */
  arrives: z.nullable(z.enum(['host', 'start', 'file', 'request'])),
  /** In `effective`: why it does not arrive, although it is for these files. */
  withheld: z.nullable(z.enum(OMISSION_REASONS)),
  /** The key of the nearer fact that replaces it here. */
  overridden_by: z.nullable(z.string()),
  muted: z.boolean(),
  served: z.number(),
  used: z.number(),
  cannot_tell: z.number(),
  drift: z.array(driftReason),
});
export type MapFact = z.infer<typeof mapFact>;

export const mapFacts = z.object({
  folder: z.string(),
  /** The sources that speak for the folder. */
  sources: z.array(z.string()),
  /** The errors in them, or in `source`. */
  problems: z.array(diagnostic),
  /** Whatever the view. */
  own: z.object({ facts: z.number(), tokens: z.number() }),
  inherited: z.number(),
  facts: z.array(mapFact),
  total: z.number(),
});
export type MapFacts = z.infer<typeof mapFacts>;
