// Preloaded into the manager. On SIGUSR2 it prints the event loop's delay since the last time, in milliseconds.
import { monitorEventLoopDelay } from 'node:perf_hooks';

const RESOLUTION_MS = 10;
const histogram = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
histogram.enable();

process.on('SIGUSR2', () => {
  // Each sample includes the interval between samples.
  const [p99, max] = [histogram.percentile(99), histogram.max].map((ns) => Math.max(0, ns / 1e6 - RESOLUTION_MS));
  console.log(JSON.stringify({ p99, max }));
  histogram.reset();
});
