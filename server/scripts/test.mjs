import { ensureChromium } from './chromium.mjs';
import { ensureBuilt, ensureInstalled, run } from './setup.mjs';

ensureInstalled();
ensureBuilt();
ensureChromium();
for (const script of ['lint', 'format:check', 'typecheck', 'test:unit', 'test:browser']) run('npm', ['run', script]);
