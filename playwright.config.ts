import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/e2e',
  reporter: 'list',
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
});
