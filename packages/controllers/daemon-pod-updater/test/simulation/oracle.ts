import { MINUTE } from './world.ts';

const inNodes = (text, size) => (text.endsWith('%') ? Math.ceil((parseInt(text) * size) / 100) : Number(text));
const runsRelease = ({ pod }) => pod?.image === 'v2' && pod.isReady;

/** Keeps its own books from what really happens at the sites. It shares no code with the plan. */
export class Oracle {
  #touched = new Set();
  #openWaves = 1;

  constructor(world) {
    this.world = world;
    this.sites = [...world.sites.values()];
    this.settings = world.scenario.annotations;
    this.allowed = inNodes(world.scenario.budget ?? '10%', this.sites.length);
    this.tolerance = this.settings['max-failures'] && inNodes(this.settings['max-failures'], this.sites.length);
  }

  /** Throws if what the plan starts is not allowed now. */
  inspect({ deletions, pulls, halt }, isPaused) {
    this.#openDueWaves();
    const siteOf = ({ spec }) => this.world.sites.get(spec.nodeName);
    const updates = deletions.map(siteOf);
    const downloads = pulls.map(siteOf).filter(({ pod }) => !pod.pull);
    for (const site of [...updates, ...downloads]) {
      check(!isPaused, 'started while paused');
      check(!halt, 'started while halted');
      check(site.isReady, 'started on an offline node');
      check((site.wave ?? 0) < this.#openWaves, 'started outside its wave');
    }
    for (const site of updates) this.#touched.add(site);
    for (const site of updates) {
      check(this.#isInWindow(site), 'started outside its window');
      check(!this.settings['pre-pull'] || site.pod.pull?.reason === 'Pulled', 'started before its download');
      check(this.#countDown(this.sites) <= this.allowed, "exceeded the fleet's budget");
      const perPool = this.settings['max-unavailable-per-pool'];
      const members = this.sites.filter(({ pool }) => pool === site.pool);
      if (perPool && site.pool)
        check(this.#countDown(members) <= inNodes(perPool, members.length), "exceeded a pool's budget");
    }
  }

  /** Throws if the rollout came to rest in the wrong place. */
  conclude({ halt, state }) {
    if (this.world.scenario.release === 'good') {
      return check(this.sites.every(runsRelease) && state.completed && !halt, 'left a good release unfinished');
    }
    const dead = this.sites.filter(({ diesAt }) => diesAt < Infinity).length;
    check(dead <= this.allowed + (this.tolerance ?? 0), 'lost too many nodes');
    check(halt && !state.completed, 'did not halt a bad release');
  }

  /** The touched nodes that have not been heard from with a working new pod. */
  #countDown(sites) {
    return sites.filter((site) => {
      if (!this.#touched.has(site) || (this.tolerance && !site.isReady)) return false;
      return !(site.pod?.image === 'v2' && site.beatAt > site.pod.startedAt);
    }).length;
  }

  #openDueWaves() {
    const soak = parseInt(this.settings.soak ?? '5m') * MINUTE;
    const hasSoaked = (site) => runsRelease(site) && this.world.now >= site.pod.createdAt + soak;
    const isTolerated = (site) => this.tolerance && (this.#touched.has(site) || site.pod.pull) && !runsRelease(site);
    while (this.#openWaves < (this.world.scenario.waves ?? 1)) {
      const members = this.sites.filter(
        (site) => site.wave === this.#openWaves - 1 && site.isReady && !isTolerated(site),
      );
      if (!members.every(hasSoaked) || (this.#openWaves === 1 && members.length === 0)) return;
      this.#openWaves++;
    }
  }

  #isInWindow({ window }) {
    const minuteOfDay = (this.world.now / MINUTE) % 1440;
    return !window || (minuteOfDay >= window.from && minuteOfDay < window.to);
  }
}

function check(holds, otherwise) {
  if (!holds) throw new Error(otherwise);
}
