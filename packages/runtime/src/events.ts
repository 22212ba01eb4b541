import { randomBytes } from 'node:crypto';
import {
  Events,
  ignoreNotFound,
  mergePatch,
  ref,
  TokenBucket,
  toTime,
  type KubeClient,
  type KubeEvent,
  type KubeObject,
  type ObjectRef,
  type Resource,
} from '@yurt/kube';
import PQueue from 'p-queue';
import type { Logger } from 'pino';
import QuickLRU from 'quick-lru';

type Recorder = (resource: Resource, object: Subject, reason: string, message: string) => void;
type Subject = ObjectRef & { readonly metadata: Pick<KubeObject['metadata'], 'uid'> };

/** Recording never waits and never fails: events are a courtesy, and are dropped under pressure. */
export interface EventRecorder {
  readonly normal: Recorder;
  readonly warning: Recorder;
  /** For a standing problem, such as a bad annotation: nothing is recorded until the message changes. */
  readonly warnOnce: Recorder;
}

/** One Event object, whose count grows as the same thing happens again. */
interface Series {
  readonly event: ObjectRef;
  readonly fields: Omit<KubeEvent, 'metadata'>;
  message: string;
  count: number;
  lastTimestamp: string;
  stored: boolean;
  queued: boolean;
}

/** Everything said about one object for one reason. A flood of one reason never silences another. */
interface Topic {
  readonly allowance: TokenBucket;
  /** By message. The empty key holds the series into which further messages are combined. */
  readonly series: Map<string, Series>;
  readonly since: number;
  lastMessage?: string;
}

const MAX_TOPICS = 2048;
const MAX_QUEUED = 1000;
const MAX_MESSAGE_LENGTH = 1024;
const MAX_DISTINCT_MESSAGES = 10;
const COMBINE_WINDOW_MS = 10 * 60_000;

/** Writes Events in the background, aggregated and rate-limited much as client-go does. */
export class EventWriter {
  readonly #client: KubeClient;
  readonly #log: Logger;
  readonly #topics = new QuickLRU<string, Topic>({ maxSize: MAX_TOPICS });
  readonly #queue = new PQueue({ concurrency: 1 });

  constructor(client: KubeClient, log: Logger) {
    this.#client = client;
    this.#log = log;
  }

  recorder(component: string): EventRecorder {
    const recorder =
      (type: string, once: boolean): Recorder =>
      ({ apiVersion, kind }, { metadata: { name, namespace, uid } }, reason, text) => {
        const topic = this.#topic([component, kind, uid, type, reason].join(' '));
        const message = text.slice(0, MAX_MESSAGE_LENGTH);
        if (once && topic.lastMessage === message) return;
        topic.lastMessage = message;
        const involvedObject = { apiVersion, kind, name, namespace, uid };
        this.#record(topic, message, {
          type,
          reason,
          involvedObject,
          source: { component },
          reportingComponent: component,
        });
      };
    return {
      normal: recorder('Normal', false),
      warning: recorder('Warning', false),
      warnOnce: recorder('Warning', true),
    };
  }

  /** Resolves when nothing is left to write. */
  flush(): Promise<void> {
    return this.#queue.onIdle();
  }

  /** How many Events wait to be written. */
  get backlog(): number {
    return this.#queue.size;
  }

  #topic(key: string): Topic {
    const known = this.#topics.get(key);
    if (known && performance.now() - known.since < COMBINE_WINDOW_MS) return known;
    const allowance = new TokenBucket({ perSecond: 1 / 60, burst: 25 });
    const topic = { allowance, ...known, series: new Map<string, Series>(), since: performance.now() };
    // A message that goes on repeating stays one Event.
    const ongoing = known?.series.get(known.lastMessage ?? '');
    if (ongoing) topic.series.set(known?.lastMessage ?? '', ongoing);
    this.#topics.set(key, topic);
    return topic;
  }

  #record(topic: Topic, message: string, fields: Series['fields']): void {
    const combined = !topic.series.has(message) && topic.series.size >= MAX_DISTINCT_MESSAGES;
    const key = combined ? '' : message;
    const series = topic.series.get(key) ?? newSeries(fields);
    topic.series.set(key, series);
    series.message = combined ? `(combined from similar events): ${message}` : message;
    series.lastTimestamp = toTime(Date.now());
    series.count++;

    if (series.queued || this.#queue.size >= MAX_QUEUED || !topic.allowance.tryTake()) return;
    series.queued = true;
    this.#queue
      .add(() => this.#write(series))
      .catch((err: unknown) => this.#log.debug({ err, reason: fields.reason }, 'an event was not recorded'));
  }

  async #write(series: Series): Promise<void> {
    series.queued = false;
    const { event, fields, message, count, lastTimestamp } = series;
    const latest = { message, count, lastTimestamp };
    // The API server forgets an Event after an hour.
    if (series.stored && (await this.#client.patch(Events, event, mergePatch(latest)).catch(ignoreNotFound))) return;
    // Set first: a create that goes unanswered may have landed, and a patch finds out.
    series.stored = true;
    await this.#client.create(Events, { ...fields, ...latest, metadata: event.metadata });
  }
}

function newSeries(fields: Series['fields']): Series {
  const { name = '', namespace = 'default' } = fields.involvedObject;
  // Not every kind's names are valid for an Event, and the suffix needs room.
  const stem =
    name
      .toLowerCase()
      .replaceAll(/[^a-z\d]+/g, '-')
      .slice(0, 200)
      .replaceAll(/^-|-$/g, '') || 'event';
  const now = toTime(Date.now());
  return {
    event: ref(`${stem}.${randomBytes(8).toString('hex')}`, namespace),
    fields: { ...fields, firstTimestamp: now },
    message: '',
    count: 0,
    lastTimestamp: now,
    stored: false,
    queued: false,
  };
}
