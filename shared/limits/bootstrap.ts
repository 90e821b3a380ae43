/** Bootstrap and migration. */
export const BOOTSTRAP_LIMITS = {
  /** Source files that one bootstrap reads. Those under its `--path` come first. */
  bootstrapFilesRead: 50_000,
  /** Commands in one drafted `.ctx`. */
  draftedCommands: 10,
  /** Entry points in one drafted `.ctx`. @unlisted */
  draftedEntryPoints: 5,
  /** Much-imported files in one drafted `.ctx`. @unlisted */
  draftedHubs: 8,
  /** Bytes of a `.ctxl` index file from which `migrate` reads settings. A larger one is still kept. @unlisted */
  migratedIndexBytes: 32 * 2 ** 20,
};
