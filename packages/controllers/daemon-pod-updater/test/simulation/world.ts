import { PRE_PULLED } from '@yurt/apis';
import { historyOf } from '@yurt/revisions';
import { digestOf, formatState } from '../../src/rules/state.ts';
import { daemonSet, NOW, pod, revision } from '../literals.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const TICK = 5 * SECOND;
const HEARTBEAT = 10 * SECOND;
/** A flapping link's spells last this long on average, and are exponentially distributed. */
const MEAN_UP = 10 * MINUTE;
const MEAN_DOWN = 2 * MINUTE;
const REVISIONS = ['v1', 'v2'].map(revision);

const iso = (time) => new Date(time).toISOString();
const condition = (type, isTrue, time) => ({ type, status: isTrue ? 'True' : 'False', lastTransitionTime: iso(time) });

/** Numbers in [0, 1) that depend only on the seed. */
export function randomOf(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Kubelets, links and Kubernetes' own controllers, while a DaemonSet goes from `v1` to `v2`. */
export class World {
  now = NOW;
  isCalm = false;

  constructor(scenario, random) {
    this.scenario = scenario;
    this.random = random;
    this.daemonSet = daemonSet({ budget: scenario.budget, status: { desiredNumberScheduled: scenario.sites.length } });
    this.history = historyOf(this.daemonSet, REVISIONS);
    const former = digestOf(REVISIONS[0].data.spec.template);
    this.annotate({
      ...scenario.annotations,
      'rollout-state': formatState({ template: former, waves: 1, lastCompleted: former }),
    });
    this.sites = new Map(scenario.sites.map((site) => [site.name, this.#newSite(site)]));
  }

  annotate(values) {
    for (const [key, value] of Object.entries(values))
      this.daemonSet.metadata.annotations[`yurt-manager/${key}`] = value;
  }

  #between = (least, most) => least + this.random() * (most - least);
  #spell = (isUp) => -Math.log(1 - this.random()) * (isUp ? MEAN_UP : MEAN_DOWN);

  #newSite(traits) {
    const longAgo = NOW - 600 * MINUTE;
    const isLinked = !traits.flaps || this.random() < MEAN_UP / (MEAN_UP + MEAN_DOWN);
    const site = {
      ...traits,
      isLinked,
      flipsAt: traits.flaps ? NOW + this.#spell(isLinked) : Infinity,
      diesAt: Infinity,
      grace: this.#between(40 * SECOND, 50 * SECOND),
      pod: { image: 'v1', createdAt: longAgo, startedAt: longAgo, isReady: true, readyChangedAt: longAgo },
    };
    this.#beat(site, NOW - this.#between(0, HEARTBEAT) - (isLinked ? 0 : this.#spell(false)));
    this.#setReady(site, true, longAgo);
    this.#changePod(site, {});
    return site;
  }

  #beat(site, time) {
    site.beatAt = time;
    site.lease = { spec: { renewTime: iso(time + (site.skew ?? 0)) } };
  }

  #setReady(site, isReady, time) {
    site.isReady = isReady;
    site.node = {
      metadata: {
        name: site.name,
        labels: { wave: String(site.wave ?? 0), 'apps.openyurt.io/nodepool': site.pool },
        annotations: { 'yurt-manager/window': site.window?.text },
      },
      status: { conditions: [{ ...condition('Ready', true, time), status: isReady ? 'True' : 'Unknown' }] },
    };
  }

  #changePod(site, change) {
    const { image, createdAt, startedAt, isReady, readyChangedAt, deletedAt, pull } = Object.assign(site.pod, change);
    const metadata = { creationTimestamp: iso(createdAt), deletionTimestamp: deletedAt && iso(deletedAt) };
    const conditions = [
      condition('Ready', isReady, readyChangedAt),
      condition('ContainersReady', startedAt, (startedAt ?? createdAt) + (site.skew ?? 0)),
    ];
    if (pull) {
      const asked = condition(PRE_PULLED, pull.reason === 'Pulled', pull.askedAt);
      conditions.push({
        ...asked,
        reason: pull.reason,
        message: 'v2',
        lastProbeTime: pull.endedAt && iso(pull.endedAt),
      });
    }
    const isCrashing = image === 'v2' && this.scenario.release === 'crashing';
    const containerStatuses = isCrashing ? [{ state: { waiting: { reason: 'CrashLoopBackOff' } } }] : [];
    site.pod.object = { ...pod(site.name, { image, metadata }), status: { conditions, containerStatuses } };
  }

  advanceTo(time) {
    this.now = time;
    for (const site of this.sites.values()) {
      if (this.isCalm) site.isLinked = true;
      else if (time >= site.flipsAt) site.flipsAt = time + this.#spell((site.isLinked = !site.isLinked));
      if (site.isLinked && time < site.diesAt) this.#runKubelet(site);
      else if (site.isReady && time >= site.beatAt + site.grace) {
        this.#setReady(site, false, time);
        if (site.pod?.isReady) this.#changePod(site, { isReady: false, readyChangedAt: time });
      }
      if (site.pod || time <= site.vacatedAt) continue;
      site.pod = { image: 'v2', createdAt: time, readyChangedAt: time };
      this.#changePod(site, { dueAt: time + this.#between(2 * SECOND, 15 * SECOND) });
    }
  }

  #runKubelet(site) {
    const { now } = this;
    const { release, killsAfter = 0 } = this.scenario;
    const silence = now - site.beatAt;
    if (silence >= HEARTBEAT) this.#beat(site, now - (silence % HEARTBEAT));
    // The pod's status follows the node's.
    if (!site.isReady) return this.#setReady(site, true, now);
    if (!site.pod) return;

    const { deletedAt, startedAt, isReady, dueAt, pull } = site.pod;
    if (deletedAt) Object.assign(site, { pod: undefined, vacatedAt: now });
    else if (startedAt && !isReady) this.#changePod(site, { isReady: true, readyChangedAt: now });
    else if (now >= pull?.dueAt) {
      const reason = release === 'unpullable' ? 'PullFailed' : 'Pulled';
      this.#changePod(site, { pull: { askedAt: pull.askedAt, endedAt: now, reason } });
    } else if (!startedAt && now >= dueAt && (release === 'good' || release === 'killing')) {
      this.#changePod(site, { startedAt: now, isReady: true, readyChangedAt: now });
      if (release === 'killing') site.diesAt = now + killsAfter;
    }
  }

  /** What the updater sees. */
  get fleet() {
    const sites = [...this.sites.values()];
    return {
      daemonSet: this.daemonSet,
      history: this.history,
      pods: sites.filter((site) => site.pod).map((site) => site.pod.object),
      nodes: { get: (name) => this.sites.get(name).node },
      leases: { get: (name) => this.sites.get(name).lease },
      membersOf: (pool) => sites.filter((site) => site.pool === pool).map((site) => site.node),
      now: this.now,
    };
  }

  carryOut({ state, deletions, pulls }) {
    this.annotate({ 'rollout-state': formatState(state) });
    for (const { spec } of deletions) this.#changePod(this.sites.get(spec.nodeName), { deletedAt: this.now });
    for (const { spec } of pulls) {
      const site = this.sites.get(spec.nodeName);
      const { askedAt = this.now, reason } = site.pod.pull ?? {};
      const dueAt = this.now + this.#between(5 * SECOND, 30 * SECOND);
      this.#changePod(site, { pull: { askedAt, dueAt, reason: reason ? 'Retrying' : 'Pulling' } });
    }
  }

  /** Whether nothing but heartbeats will happen unless the updater acts. */
  get isAtRest() {
    const starts = ['good', 'killing'].includes(this.scenario.release);
    return [...this.sites.values()].every(({ pod: own, isReady, diesAt, beatAt }) => {
      if (diesAt < Infinity) return !isReady;
      if (!isReady || !own || own.deletedAt || own.pull?.dueAt) return false;
      return starts || own.image === 'v1' ? own.isReady && beatAt > own.startedAt + 2 * SECOND : true;
    });
  }
}
