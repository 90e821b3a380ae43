import { runProgram } from './program';
import { COMMANDS } from './registry';

void runProgram(COMMANDS, process.argv.slice(2));
