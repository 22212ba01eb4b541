import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Tests wait on conditions, so these limits only end a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most files start a control plane of their own; turbo decides how many run at once.
    maxWorkers: 1,
  },
});
