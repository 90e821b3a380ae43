import { defineConfig } from '@playwright/test';
import { findChromium } from '../server/scripts/chromium.mjs';

/** Chromium would emulate a GPU, and build its address bar's pop-ups anew for each test. */
const LIGHTER = [
  '--disable-gpu',
  '--disable-software-rasterizer',
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch',
];

export default defineConfig({
  projects: [
    { name: 'browser', testDir: 'browser' },
    { name: 'screenshots', testDir: 'screenshots' },
  ],
  outputDir: '../test-results',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    contextOptions: { reducedMotion: 'reduce' },
    launchOptions: { executablePath: findChromium(), args: LIGHTER },
  },
});
