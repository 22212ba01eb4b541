import { defineConfig } from 'vitest/config';
import base from '../../vitest.base.ts';

/** The tests of the installed npm package, which hack/test-package runs. */
export default defineConfig({
  test: { ...base.test, setupFiles: ['test/setup.ts'], include: ['test/package/*.test.ts'] },
});
