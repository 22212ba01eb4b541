/// <reference lib="dom" />
import type { OtaState } from '@yurt/ota';
import type { Look, Phase, Wording } from './wording.ts';

interface Pod {
  readonly namespace: string;
  readonly name: string;
  readonly workload: string;
  readonly kind: 'daemon' | 'static' | 'other';
  readonly images: readonly string[];
  readonly ready: boolean;
  readonly state: OtaState;
  readonly detail?: string;
}

interface Status {
  readonly node: string;
  readonly online: boolean;
  readonly lastContact?: string;
  readonly pods: readonly Pod[];
}

/** A workload's row, which outlives its pods so that focus and progress survive an update. */
interface App {
  readonly row: HTMLElement;
  pod: Pod;
  /** False between the old pod's end and the new one's arrival. */
  present: boolean;
  /** Whether its owner has ever been asked about its updates. */
  yours: boolean;
  update?: { readonly from: string; readonly until: number };
  sending?: boolean;
  problem?: string;
}

/** Runs in the browser, which is sent this function's source: it can use no value from outside but its argument. */
export function runPage(wording: Wording): void {
  const POLL_MS = 1000;
  const PATIENCE_MS = 120_000;
  const apps = new Map<string, App>();
  let code = '';
  let canAct = false;
  let latestRefresh = 0;

  function find(selector: string, within: ParentNode = document): HTMLElement {
    const element = within.querySelector<HTMLElement>(selector);
    if (!element) throw new Error(`the page has no ${selector}`);
    return element;
  }

  /** Writing the same text again would make a screen reader repeat it, and drop a selection. */
  function write(selector: string, text: string, within?: ParentNode): void {
    const element = find(selector, within);
    if (element.textContent !== text) element.textContent = text;
  }

  function call(method: string, path: string, timeoutMs: number): Promise<Response> {
    const headers: HeadersInit = code ? { authorization: `Bearer ${code}` } : {};
    return fetch(`/openyurt.io/v1/${path}`, { method, headers, signal: AbortSignal.timeout(timeoutMs) });
  }

  async function readStatus(): Promise<Status | 'locked' | 'silent'> {
    try {
      const response = await call('GET', 'status', 5000);
      if (response.status === 401) return 'locked';
      return response.ok ? ((await response.json()) as Status) : 'silent';
    } catch {
      return 'silent';
    }
  }

  async function refresh(): Promise<void> {
    const turn = ++latestRefresh;
    const status = await readStatus();
    if (turn !== latestRefresh) return;
    canAct = typeof status === 'object' && status.online;
    if (status === 'locked') return lock();
    if (status === 'silent') {
      write('#notice', wording.noService);
    } else {
      find('#unlock').hidden = true;
      write('#device', status.node);
      write('#notice', status.online ? '' : offlineNotice(status));
      absorb(status.pods);
      write('#summary', summarise(status));
    }
    showApps();
  }

  function offlineNotice({ lastContact }: Status): string {
    if (!lastContact) return wording.offline;
    const time = new Date(lastContact).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
    return `${wording.offline}\nLast connected: ${time}.`;
  }

  function lock(): void {
    absorb([], { forget: true });
    showApps();
    write('#notice', '');
    write('#summary', wording.locked);
    if (code) write('#code-problem', wording.wrongCode);
    code = '';
    if (!find('#unlock').hidden) return;
    find('#unlock').hidden = false;
    find('#code').focus();
  }

  function absorb(pods: readonly Pod[], { forget = false } = {}): void {
    for (const app of apps.values()) app.present = false;
    for (const pod of pods) {
      // A download runs as a pod, but shows as its app's progress.
      if (pod.kind === 'other' && pod.workload.startsWith('image-pre-pull-')) continue;
      const key = `${pod.workload} ${pod.namespace} ${pod.kind}`;
      const app = apps.get(key) ?? addApp(key, pod);
      // Of several pods, the one that needs attention speaks for the app.
      if (app.present && app.pod.state !== 'updating' && (pod.ready || pod.state === 'updating')) continue;
      if (app.pod.state !== pod.state) app.problem = undefined;
      app.pod = pod;
      app.present = true;
      app.yours ||= pod.state !== 'unmanaged';
      if (pod.state === 'updating') expectUpdate(app, pod);
    }
    for (const [key, app] of apps) {
      if (app.update && (forget || Date.now() > app.update.until || hasUpdated(app))) app.update = undefined;
      if (app.present || app.update) continue;
      app.row.remove();
      apps.delete(key);
    }
  }

  function expectUpdate(app: App, from: Pod): void {
    app.update = { from: from.name, until: Date.now() + PATIENCE_MS };
  }

  /** A static pod keeps its name, and a new pod is unmanaged for a moment. */
  function hasUpdated({ pod, present, update }: App): boolean {
    if (!present || pod.state === 'updating' || pod.state === 'unmanaged') return false;
    return pod.state === 'current' || pod.state === 'held' ? pod.ready : pod.name !== update?.from;
  }

  function phaseOf({ pod, present, update }: App): Phase {
    const isSettled = ['current', 'held', 'unmanaged'].includes(pod.state);
    if (update) return present && isSettled ? 'starting' : 'updating';
    return isSettled && !pod.ready ? 'not-ready' : pod.state;
  }

  function lookOf(app: App): Look {
    const look = wording.looks[phaseOf(app)];
    if (app.pod.kind !== 'daemon') return { ...look, download: false };
    return look.download && look.update ? { ...look, hint: `${look.hint} ${wording.downloadFirst}` } : look;
  }

  function summarise({ online }: Status): string {
    const looks = [...apps.values()].map(lookOf);
    const offers = looks.filter(({ download, update }) => download || update).length;
    if (offers > 0) return offers === 1 ? '1 update is available.' : `${offers} updates are available.`;
    if (looks.some(({ tone }) => tone === 'busy')) return 'An update is under way.';
    if (!online) return 'No updates are known.';
    if ([...apps.values()].some(({ pod }) => pod.state === 'held')) return 'No update is available yet.';
    return apps.size > 0 ? 'Everything is up to date.' : 'Nothing runs on this device yet.';
  }

  function addApp(key: string, pod: Pod): App {
    const row = find('li', document.importNode((find('#app') as HTMLTemplateElement).content, true));
    const app: App = { row, pod, present: false, yours: false };
    find('.download', row).addEventListener('click', () => void request(app, 'imagepull'));
    find('.update', row).addEventListener('click', () => void request(app, 'update'));
    apps.set(key, app);
    return app;
  }

  /** Rows keep their order and are changed in place, so nothing moves from under a finger or loses focus. */
  function showApps(): void {
    const sorted = [...apps].sort(([a], [b]) => a.localeCompare(b)).map(([, app]) => app);
    for (const id of ['#yours', '#others']) {
      const members = sorted.filter(({ yours }) => yours === (id === '#yours'));
      const list = find(`${id} ul`);
      find(id).hidden = members.length === 0;
      for (const [index, app] of members.entries()) {
        showApp(app);
        if (list.children[index] !== app.row) list.insertBefore(app.row, list.children[index] ?? null);
      }
    }
  }

  function showApp(app: App): void {
    const { row, pod } = app;
    const look = lookOf(app);
    row.dataset.tone = look.tone;
    write('h3', pod.workload, row);
    write('.images', [pod.namespace, ...pod.images].join(' · '), row);
    write('.subject', `${pod.workload}: `, row);
    write('.label', look.label, row);
    write('.hint', [look.hint, look.tone === 'bad' && pod.detail].filter(Boolean).join(' '), row);
    write('.problem', app.problem ?? '', row);
    find('progress', row).hidden = look.tone !== 'busy' || !canAct;
    find('progress', row).ariaLabel = `${look.label} ${pod.workload}`;
    for (const action of ['download', 'update'] as const) {
      const button = find(`.${action}`, row);
      if (!look[action] && document.activeElement === button) row.focus({ preventScroll: true });
      button.hidden = !look[action];
      button.ariaLabel = `${button.textContent} ${pod.workload}`;
      // A button that is really disabled cannot hold the focus.
      button.ariaDisabled = String(!canAct || Boolean(app.sending));
    }
  }

  async function request(app: App, route: 'imagepull' | 'update'): Promise<void> {
    if (!canAct || app.sending) return;
    const { pod } = app;
    const path = `namespaces/${encodeURIComponent(pod.namespace)}/pods/${encodeURIComponent(pod.name)}/${route}`;
    app.sending = true;
    app.problem = undefined;
    showApp(app);
    try {
      const response = await call('POST', path, 30_000);
      if (!response.ok) app.problem = `${wording.refused} ${await response.text()}`;
      else if (route === 'update') expectUpdate(app, pod);
    } catch {
      app.problem = wording.noAnswer;
    }
    app.sending = false;
    await refresh();
  }

  async function poll(): Promise<void> {
    try {
      if (!document.hidden && (code || find('#unlock').hidden)) await refresh();
    } finally {
      setTimeout(() => void poll(), POLL_MS);
    }
  }

  find('#unlock').addEventListener('submit', (event) => {
    event.preventDefault();
    const input = find('#code') as HTMLInputElement;
    const typed = input.value.trim();
    // No header can carry other characters.
    code = /^[ -~]+$/.test(typed) ? typed : '';
    input.value = '';
    write('#code-problem', code ? '' : wording.wrongCode);
    void refresh();
  });
  void poll();
}
