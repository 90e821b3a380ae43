import { defineConfig } from '@playwright/test';
import { findChromium } from '../server/scripts/chromium.mjs';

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
  use: { viewport: { width: 1440, height: 900 }, launchOptions: { executablePath: findChromium() } },
});
