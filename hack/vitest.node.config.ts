import { defineConfig } from 'vitest/config';
import base from '../vitest.base.ts';

/** For hack/test-node. Each test builds on the one before, so the first failure ends the run. */
export default defineConfig({
  test: { ...base.test, include: ['test-suite/node/*.test.ts'], bail: 1, reporters: ['verbose'], testTimeout: 240_000 },
});
