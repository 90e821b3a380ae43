import { createRequire } from 'node:module';

const args = process.argv.slice(2);
const isHook = args[0] === 'hook' && !args.includes('--help') && !args.includes('-h');

// A hook runs on every tool call, so it cannot pay for the argument parser, whose exit code 2 would also block the agent.
if (isHook) createRequire(import.meta.url)('./hook.cjs');
else void import('./program').then(({ runProgram }) => runProgram(args));
