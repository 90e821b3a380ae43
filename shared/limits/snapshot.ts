const KIB = 2 ** 10;
const MIB = 2 ** 20;

/** Snapshots. @unlisted */
export const SNAPSHOT_LIMITS = {
  /** Bytes of a snapshot in Markdown. A section that does not fit is omitted, with all after it. */
  markdownBytes: 96 * KIB,
  /** Bytes of a snapshot in JSON. A larger one is an error. */
  jsonBytes: 8 * MIB,
  /** Bytes in a root file. A larger one is skipped. */
  fileBytes: 16 * MIB,
  /** Bytes of AGENTS.md that are searched for sections. */
  agentsScanBytes: 256 * KIB,
  /** Bytes of AGENTS.md's selected sections and their audit together. */
  agentsBytes: 16 * KIB,
  /** Bytes of AGENTS.md's first sections, which every snapshot holds. */
  agentsHeadBytes: 4 * KIB,
  /** Characters of a heading in the audit. */
  headingCharacters: 160,
  /** Characters in a focus. A longer one is refused. */
  focusCharacters: 16_384,
  /** Characters in the focus of `project-context`, as in context-loader. */
  projectContextFocus: 1024,
  /** Bytes of README.md. */
  readmeBytes: 16 * KIB,
  /** Bytes of one entry file. */
  entryFileBytes: 8 * KIB,
  /** Bytes of all entry files. */
  entryFilesBytes: 24 * KIB,
  /** Bytes of declared commands. */
  commandsBytes: 8 * KIB,
  /** Bytes of the directory tree. */
  treeBytes: 12 * KIB,
  /** Entries in the directory tree. */
  treeEntries: 300,
  /** Levels of the directory tree. */
  treeDepth: 2,
  /** Entries that one folder offers to the tree. The first by name are kept. */
  treeFolderEntries: 512,
  /** Folders with more entries than that which get a status of their own. */
  treeNamedFolders: 8,
  /** Levels of folders searched for nested AGENTS.md files. */
  nestedDepth: 4,
  /** Folders searched for nested AGENTS.md files, the root included. */
  nestedFolders: 2000,
  /** Entries of one folder searched for nested AGENTS.md files. */
  nestedFolderEntries: 1024,
  /** Nested AGENTS.md files listed. */
  nestedPaths: 32,
  /** Bytes of that list, as JSON. */
  nestedBytes: 4 * KIB,
  /** Working tree changes listed. */
  changes: 100,
  /** Bytes of working tree changes. */
  changesBytes: 4 * KIB,
  /** Recent commits listed. */
  commits: 8,
  /** Bytes that one git command may print for a snapshot. More is an error. */
  gitOutputBytes: 16 * MIB,
};
