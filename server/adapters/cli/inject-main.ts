import { register } from './commands/inject';
import { runProgram } from './program';

// Among all the other commands `inject` is spread over some forty files. Alone it is bundled into one.
void runProgram({ Commands: { inject: () => Promise.resolve({ register }) } }, process.argv.slice(2));
