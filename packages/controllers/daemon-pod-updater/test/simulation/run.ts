import { planRollout } from '../../src/plan.ts';
import { names, NOW } from '../literals.ts';
import { Oracle } from './oracle.ts';
import { MINUTE, randomOf, TICK, World } from './world.ts';

const MAX_PASSES = 5000;

/** A daily window, given in minutes of the UTC day and written in Tokyo's time. */
function windowOf(from, to) {
  const clock = (minute) => `${9 + Math.floor(minute / 60)}:${String(minute % 60).padStart(2, '0')}`;
  return { from, to, text: `Mon-Sun ${clock(from)}-${clock(to)} Asia/Tokyo` };
}

export function randomScenario(seed) {
  const random = randomOf(seed);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (...choices) => choices[below(choices.length)];
  const waves = pick(1, 1, 2, 3);
  const flapping = pick(0, 0.1, 0.3, 1);
  const windows = pick([undefined], [undefined], [undefined, windowOf(below(4), 4 + below(6)), windowOf(6, 20)]);
  const pausedFrom = NOW + below(4 * MINUTE);
  return {
    seed,
    waves,
    release: pick('good', 'good', 'good', 'crashing', 'killing', 'unpullable'),
    budget: pick(undefined, '1', '2', '5', '30%'),
    calmAt: NOW + (4 + below(8)) * MINUTE,
    pause: pick(undefined, undefined, [pausedFrom, pausedFrom + below(3 * MINUTE)]),
    annotations: {
      soak: pick('0m', '1m', '5m'),
      'progress-deadline': pick('2m', '10m'),
      waves: [undefined, 'wave=0', 'wave=0; wave=1'][waves - 1],
      'max-unavailable-per-pool': pick(undefined, '1', '50%'),
      'max-failures': pick(undefined, undefined, undefined, '0', '2'),
      'pre-pull': pick(undefined, undefined, 'true'),
    },
    sites: names(2 + below(24)).map((name, index) => ({
      name,
      wave: index === 0 ? 0 : below(waves),
      pool: pick(undefined, 'a', 'b', 'c', 'd'),
      flaps: random() < flapping,
      window: pick(...windows),
      skew: pick(0, 0, 0, 0, -60 * MINUTE, 60 * MINUTE),
    })),
  };
}

/** Default annotations, and a share of links that flap until the rollout is complete. */
export function plainScenario(seed, size, share, more = {}) {
  const random = randomOf(-seed - 2);
  const sites = names(size).map((name) => ({ name, flaps: false }));
  const steady = [...sites];
  while (steady.length > size - Math.round(size * share))
    steady.splice(Math.floor(random() * steady.length), 1)[0].flaps = true;
  return { seed, release: 'good', calmAt: Infinity, annotations: { 'on-failure': 'rollback' }, sites, ...more };
}

/**
 * Runs a rollout until it comes to rest. Once the links are calm, idle time is skipped up to the plan's own timer, so a
 * forgotten timer shows as a stall. A rollback is noted and not carried out.
 */
export function simulate(scenario, planner = planRollout) {
  const world = new World(scenario, randomOf(scenario.seed + 1e6));
  const oracle = new Oracle(world);
  const outcome = { world, oracle, haltedMs: 0, rollsBack: false };
  const [pausedFrom, pausedUntil] = scenario.pause ?? [0, 0];
  const isPulling = scenario.annotations['pre-pull'] && scenario.release === 'unpullable';
  for (let pass = 0, next = NOW; pass < MAX_PASSES; pass++) {
    world.advanceTo(next);
    const isPaused = next >= pausedFrom && next < pausedUntil;
    world.annotate({ paused: String(isPaused) });
    const plan = (outcome.plan = planner(world.fleet));
    oracle.inspect(plan, isPaused);
    world.carryOut(plan);
    if (plan.halt) outcome.haltedMs += TICK;
    if (plan.rollback) outcome.rollsBack = true;

    world.isCalm = next >= Math.max(scenario.calmAt, pausedUntil) || plan.state.completed !== undefined;
    const isIdle = world.isCalm && !isPaused && world.isAtRest;
    // Failed downloads are retried for ever.
    if (isIdle && (plan.recheckAt === undefined || (isPulling && plan.halt))) break;
    next = isIdle ? Math.ceil(plan.recheckAt / TICK) * TICK : next + TICK;
  }
  return outcome;
}

export function verify(scenario, planner) {
  try {
    const { oracle, plan } = simulate(scenario, planner);
    oracle.conclude(plan);
  } catch (cause) {
    throw new Error(`seed ${scenario.seed} (${scenario.release}): ${cause.message}`, { cause });
  }
}
