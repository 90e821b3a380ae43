/** What libraries do that costs every run and that we never use: the file, the code, and what stands in for it. */
const TRIMS = [
  // Loading it brings the network modules too. Commander needs it only for subcommands that are other programs.
  { file: /commander.lib.command\.js$/, code: "require('node:child_process')", standIn: 'null' },
  // yaml reads these for every token, and prints to stdout if one is set.
  { file: /yaml.dist.parse.parser\.js$/, code: 'node_process.env.LOG_TOKENS', standIn: 'false' },
  { file: /yaml.dist.compose.composer\.js$/, code: 'node_process.env.LOG_STREAM', standIn: 'false' },
];

/** @type {import('rolldown').Plugin[]} */
export const trimPlugins = TRIMS.map(({ file, code, standIn }) => ({
  name: 'trim',
  transform: { filter: { id: file }, handler: (source) => source.replace(code, standIn) },
}));
