import { afterAll, afterEach } from 'vitest';
import { takeRefusals } from '../src/refusals.ts';

async function failOnRefusals() {
  const refusals = new Set(await takeRefusals());
  if (refusals.size > 0) throw new Error(`the chart's roles refused the manager:\n${[...refusals].join('\n')}`);
}

afterEach(failOnRefusals);
afterAll(failOnRefusals);
