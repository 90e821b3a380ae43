// usage: build.mjs [server|web]
import { chmodSync, copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build as bundle } from 'rolldown';
import { buildLibrary } from './library.mjs';
import { saveBytecode } from './bytecode.mjs';
import { licenceNotices } from './notices.mjs';
import { BUILT, ROOT } from './setup.mjs';
import { trimming } from './trim.mjs';
import { buildVocabulary } from './vocabulary.mjs';

const DIST = join(ROOT, 'dist');

/** Each is a program of its own, so that none pays for another's code at start-up. */
const PROGRAMS = {
  ctxkit: 'server/adapters/cli/main.ts',
  'ctxkit-mcp': 'server/adapters/mcp/main.ts',
  'project-context': 'server/adapters/cli/project-context.ts',
  hook: 'server/adapters/hooks/main.ts',
  inject: 'server/adapters/cli/inject-main.ts',
  daemon: 'server/adapters/http/main.ts',
  transcripts: 'server/adapters/transcripts/main.ts',
};
const STARTED_OFTEN = new Set(['ctxkit', 'hook', 'inject']);
const trims = trimming();

/**
 * CommonJS starts faster than ES modules, and launcher.cjs runs it. Each `import()` becomes a file that is read only when needed.
 * @param {[name: string, entry: string]} program
 */
async function buildProgram([name, entry]) {
  rmSync(join(DIST, name), { recursive: true, force: true });
  const { output } = await bundle({
    cwd: ROOT,
    input: { [name]: entry },
    platform: 'node',
    external: ['bindings'],
    // Otherwise each of Node's modules that any file names is loaded, even for code that was left out.
    treeshake: { moduleSideEffects: 'no-external' },
    logLevel: 'warn',
    checks: { ineffectiveDynamicImport: false },
    plugins: trims.plugins,
    output: {
      dir: join(DIST, name),
      format: 'cjs',
      entryFileNames: 'main.js',
      dynamicImportInCjs: false,
      postBanner: '(function (exports, require, module, __filename, __dirname) {',
      postFooter: '})',
      minify: { compress: true, mangle: false },
    },
  });
  if (STARTED_OFTEN.has(name)) saveBytecode(join(DIST, name));
  copyFileSync(join(ROOT, 'server/scripts/launcher.cjs'), join(DIST, `${name}.cjs`));
  chmodSync(join(DIST, `${name}.cjs`), 0o755);
  return output.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []));
}

async function buildWeb() {
  const { build } = await import('vite');
  const results = [await build({ configFile: join(ROOT, 'web/vite.config.ts'), logLevel: 'warn' })].flat();
  const chunks = results.flatMap((result) => ('output' in result ? result.output : []));
  const fonts = ['inter', 'jetbrains-mono'].map((font) => join(ROOT, 'node_modules/@fontsource-variable', font));
  return [...fonts, ...chunks.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []))];
}

const only = process.argv[2];
if (only !== 'web') await buildVocabulary();
const modules = await Promise.all([
  ...(only === 'web' ? [] : Object.entries(PROGRAMS).map(buildProgram)),
  ...(only === 'web' ? [] : [buildLibrary()]),
  ...(only === 'server' ? [] : [buildWeb()]),
]);
if (only !== 'web') trims.checkApplied();
if (only === undefined) {
  writeFileSync(join(DIST, 'THIRD-PARTY-NOTICES.txt'), licenceNotices(modules.flat()));
  writeFileSync(BUILT, '');
}
