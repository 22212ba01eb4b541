// The suites share one control plane, because starting it costs more than all of them together.
import { startControlPlane, type ControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe } from 'vitest';
import { credentialsSuite } from './credentials.suite.ts';
import { faultsSuite } from './faults.suite.ts';
import { verbsSuite } from './verbs.suite.ts';

let plane: ControlPlane;
beforeAll(async () => {
  // Without the watch cache, a compaction takes effect at once.
  plane = await startControlPlane({ apiServerArgs: ['--watch-cache=false'] });
});
afterAll(() => plane?.stop());

describe('verbs', () => verbsSuite(() => plane));
describe('faults', () => faultsSuite(() => plane));
describe('credentials', () => credentialsSuite(() => plane));
