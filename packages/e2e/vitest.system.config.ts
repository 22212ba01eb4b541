import { defineConfig } from 'vitest/config';
import base from '../../vitest.base.ts';

/** The tests that need a system package, which hack/test-system runs. */
export default defineConfig({
  test: { ...base.test, setupFiles: ['test/setup.ts'], include: ['test/system/*.test.ts'] },
});
