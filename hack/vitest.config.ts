import { defineConfig } from 'vitest/config';
import base from '../vitest.base.ts';

// `hack/test` is a script, so the tests live under another name.
export default defineConfig({
  test: { ...base.test, include: ['test-suite/**/*.test.ts'], exclude: ['test-suite/node/**'] },
});
