// Usage: webhook-load.ts URL BODY_FILE CA. Sends at a fixed rate, however slow the answers, and prints their latency.
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { setTimeout } from 'node:timers/promises';

const INTERVAL_MS = 5;
const WARM_UP = 400;
const MEASURED = 1600;

const [url = '', bodyFile = '', ca] = process.argv.slice(2);
const body = readFileSync(bodyFile);
const agent = new Agent({ keepAlive: true, ca, maxSockets: 32 });

function timeCall(): Promise<{ ms: number; isPatched: boolean }> {
  const startedAt = performance.now();
  return new Promise((resolve, reject) => {
    const options = { agent, method: 'POST', headers: { 'Content-Type': 'application/json' } };
    request(url, options, (response) => {
      let isPatched = false;
      response.on('data', (chunk: Buffer) => (isPatched ||= chunk.includes('JSONPatch')));
      response.on('end', () => resolve({ ms: performance.now() - startedAt, isPatched }));
    })
      .on('error', reject)
      .end(body);
  });
}

const calls: ReturnType<typeof timeCall>[] = [];
const start = performance.now();
while (calls.length < WARM_UP + MEASURED) {
  await setTimeout(Math.max(0, start + calls.length * INTERVAL_MS - performance.now()));
  calls.push(timeCall());
}
const answers = (await Promise.all(calls)).slice(WARM_UP);
agent.destroy();
if (!answers.every(({ isPatched }) => isPatched)) throw new Error('the webhook did not put the addresses back');
const times = answers.map(({ ms }) => ms).toSorted((a, b) => a - b);
console.log(JSON.stringify({ median: times[MEASURED / 2], p99: times[Math.ceil(MEASURED * 0.99) - 1] }));
