import { defineConfig } from '@playwright/test';
import { findChromium } from '../server/scripts/chromium.mjs';

/** Chromium would emulate a GPU, and build its address bar's pop-ups anew for each test. */
const LIGHTER = [
  '--disable-gpu',
  '--in-process-gpu',
  '--enable-features=NetworkServiceInProcess2',
  '--js-flags=--no-turbofan --no-maglev --single-threaded-gc',
  '--disable-software-rasterizer',
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch',
];

/** The headless shell would otherwise give text other widths than a user's browser does. */
const PLAIN_TEXT = '--font-render-hinting=none';

export default defineConfig({
  projects: [
    { name: 'browser', testDir: 'browser' },
    { name: 'screenshots', testDir: 'screenshots' },
  ],
  globalSetup: '../server/testing/scratch-root.ts',
  outputDir: '../test-results',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // One more than two cores, since a test often waits for the daemon to notice a change.
  workers: 3,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    contextOptions: { reducedMotion: 'reduce' },
    launchOptions: { executablePath: findChromium(), args: [...LIGHTER, PLAIN_TEXT] },
  },
});
