import fc from 'fast-check';
import { expect, it } from 'vitest';
import { planRollout } from '../src/index.ts';
import { Ledger } from '../src/ledger.ts';
import { fleet, names, node, pod } from './literals.ts';

/** A cluster that moves one step at a time, and an updater that sees its pods late. */
class Simulation {
  release = 1;
  #version = 0;
  #now = 0;
  #ledger = new Ledger();
  #cached;

  constructor(size, budget) {
    this.budget = budget;
    this.allowed = budget.endsWith('%') ? Math.ceil((parseInt(budget) * size) / 100) : Number(budget);
    this.sites = names(size).map((name) => ({ name, online: true, tainted: false, pod: this.#newPod('working') }));
    this.cacheCatchesUp();
  }

  #newPod(phase) {
    return { uid: `pod-${++this.#version}`, version: this.#version, image: `v${this.release}`, phase, marked: false };
  }

  #change(site, fields) {
    site.pod = { ...site.pod, ...fields, version: ++this.#version };
  }

  flap(site) {
    site.online = !site.online;
    if (!site.online && site.pod) this.#change(site, { marked: true });
  }

  /** The next thing that the node controller, the DaemonSet controller or the kubelet would do there. */
  advance(site) {
    if (site.tainted === site.online) {
      site.tainted = !site.online;
      // A node is tainted after most of a minute's silence. A cache that is later than that counts as stale.
      if (site.tainted) this.cacheCatchesUp();
    } else if (!site.online) return;
    else if (!site.pod) site.pod = this.#newPod('starting');
    else if (site.pod.phase === 'terminating') site.pod = undefined;
    else if (site.pod.phase !== 'working' || site.pod.marked) this.#change(site, { phase: 'working', marked: false });
  }

  crash(site) {
    if (site.online && site.pod?.phase === 'working') this.#change(site, { phase: 'crashed' });
  }

  newRelease() {
    this.release = (this.release % 3) + 1;
  }

  cacheCatchesUp() {
    this.#cached = this.sites.flatMap(({ name, pod: real }) => {
      if (!real) return [];
      const { uid, version, image, phase, marked } = real;
      const working = phase === 'working';
      const deletionTimestamp = phase === 'terminating' ? 'now' : undefined;
      const metadata = { uid, resourceVersion: String(version), deletionTimestamp };
      return pod(name, { image, working, ready: working && !marked, metadata });
    });
  }

  /** The new leader's cache is as late as the old one's. It learns only which of its pods are gone. */
  changeLeader() {
    this.#ledger = new Ledger();
    for (const cached of this.#cached) {
      const { pod: real } = this.#siteOf(cached);
      const isLiving = real?.uid === cached.metadata.uid && real.phase !== 'terminating';
      if (!isLiving) this.#ledger.record(cached, 'deleted', this.#now);
    }
  }

  #siteOf({ spec }) {
    return this.sites.find(({ name }) => name === spec.nodeName);
  }

  /** Returns the number of working pods that it deleted. */
  pass(fault) {
    this.#now += 20_000;
    const count = (test) => this.sites.filter(test).length;
    const { deletions } = planRollout({
      ...fleet(this.#cached, {
        budget: this.budget,
        image: `v${this.release}`,
        nodes: Object.fromEntries(this.sites.map((s) => [s.name, node(s.online ? 'True' : 'Unknown', s.tainted)])),
        status: {
          desiredNumberScheduled: count(({ tainted }) => !tainted),
          numberMisscheduled: count(({ tainted, pod }) => tainted && pod),
        },
      }),
      deletions: this.#ledger.review(this.#cached, this.#now),
    });

    let working = 0;
    for (const cached of deletions) {
      const site = this.#siteOf(cached);
      expect(site).toMatchObject({ online: true, tainted: false });
      expect(cached.metadata.labels['controller-revision-hash']).not.toBe(`v${this.release}`);
      const unchanged = String(site.pod?.version) === cached.metadata.resourceVersion;
      if (unchanged && fault !== 'refused' && fault !== 'request lost') {
        if (site.pod.phase === 'working') working++;
        this.#change(site, { phase: 'terminating' });
      }
      const answer = unchanged ? (fault ?? 'deleted') : 'conflict';
      this.#ledger.begin(cached);
      this.#ledger.record(cached, fault?.endsWith('lost') ? 'unknown' : answer, this.#now);
    }
    return working;
  }

  /** Reachable nodes without a working pod. A crash cannot be counted before it is seen. */
  get down() {
    const seen = (real) => this.#cached.some(({ metadata }) => metadata.resourceVersion === String(real.version));
    return this.sites.filter(({ online, tainted, pod: real }) => {
      if (!online || tainted || real?.phase === 'working') return false;
      return real?.phase !== 'crashed' || seen(real);
    }).length;
  }
}

const step = (weight, action, argument = fc.nat()) => ({ weight, arbitrary: fc.tuple(fc.constant(action), argument) });
const steps = fc.array(
  fc.oneof(
    step(14, 'advance'),
    step(3, 'flap'),
    step(1, 'crash'),
    step(1, 'newRelease'),
    step(4, 'cacheCatchesUp'),
    step(1, 'changeLeader'),
    step(5, 'pass', fc.constant(undefined)),
    step(2, 'pass', fc.constantFrom('refused', 'request lost', 'answer lost')),
  ),
  { minLength: 50, maxLength: 250, size: 'max' },
);

it('never takes a working pod beyond the budget, and finishes once the fleet is calm', () => {
  const budgets = fc.constantFrom('1', '2', '3', '10%', '35%');
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 12 }), budgets, steps, (size, budget, script) => {
      const world = new Simulation(size, budget);
      const pass = (fault) => {
        if (world.pass(fault) > 0) expect(world.down).toBeLessThanOrEqual(world.allowed);
      };
      world.newRelease();
      for (const [action, argument] of script) {
        if (action === 'pass') pass(argument);
        else world[action](world.sites[argument % size]);
      }

      for (const site of world.sites) site.online = true;
      for (let round = 0; round < 3 * size + 25; round++) {
        for (const site of world.sites) world.advance(site);
        world.cacheCatchesUp();
        pass();
      }
      for (const { pod: real } of world.sites) {
        expect(real).toMatchObject({ image: `v${world.release}`, phase: 'working' });
      }
    }),
    { seed: 20_240_611, numRuns: 400 },
  );
});
