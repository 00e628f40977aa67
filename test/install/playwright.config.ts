import { defineConfig } from '@playwright/test';

export default defineConfig({ reporter: 'list', workers: 1, timeout: 600_000, expect: { timeout: 30_000 } });
