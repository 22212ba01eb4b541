import { mergeConfig } from 'vitest/config';
import base from '../../vitest.base.ts';

export default mergeConfig(base, {
  test: { setupFiles: ['test/setup.ts'], exclude: ['test/system/**', 'test/package/**'] },
});
