import { VERSION } from '#platform/package';

const HELP = `Usage: ctxkit-mcp

Serves ctxkit's tools over MCP on stdin and stdout. An agent starts it, in the repository.

Example:
  codex mcp add ctxkit -- ctxkit-mcp
`;

const [argument] = process.argv.slice(2);
if (argument === undefined) {
  void import('./server').then(({ serveStdio }) => serveStdio());
} else if (argument === '--version' || argument === '-V') {
  process.stdout.write(`${VERSION}\n`);
} else if (argument === '--help' || argument === '-h') {
  process.stdout.write(HELP);
} else {
  process.stderr.write('error: ctxkit-mcp takes no arguments.\nSee `ctxkit-mcp --help`.\n');
  process.exitCode = 2;
}
