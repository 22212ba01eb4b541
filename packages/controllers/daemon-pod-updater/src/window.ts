const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const WEEK = 7 * DAY;
/** The epoch fell on a Thursday. */
const FIRST_MONDAY = 4 * DAY;
const MAX_RANGES = 16;
const MAX_LENGTH = 1024;
const EXAMPLE = 'for example, "Mon-Fri 22:00-04:00 Europe/Berlin"';

interface Range {
  /** By the wall clock, from Monday 00:00. One for each day. */
  readonly starts: readonly number[];
  readonly length: number;
  readonly zone: Intl.DateTimeFormat;
}

/** Weekly times at which updates may start. */
export type Window = readonly Range[];

/** Throws a `RangeError` that says what is wrong and shows an example. */
export function parseWindow(text: string): Window {
  const parts = text.length > MAX_LENGTH ? [] : text.split(';').flatMap((part) => part.trim() || []);
  if (parts.length === 0 || parts.length > MAX_RANGES) throw mistake(`it takes 1 to ${MAX_RANGES} ranges`);
  return parts.map(parseRange);
}

/** `now` if the window is open, and otherwise the moment at which it opens. */
export function nextOpening(window: Window, now: number): number {
  return Math.min(...window.map((range) => openingOf(range, now)));
}

function parseRange(text: string): Range {
  const spaced = text.replaceAll(/\s+/g, ' ').replaceAll(/[–—]/g, '-');
  const [, days, from, to, zone] = /^([a-z ,-]+?) ?(\d\d?:\d\d) ?- ?(\d\d?:\d\d) (\S+)$/i.exec(spaced) ?? [];
  if (!days || !from || !to || !zone) throw mistake('a range takes days, two times and a time zone');
  const [start, end] = [parseTime(from), parseTime(to)];
  if (start === DAY) throw mistake('a range starts before 24:00');
  if (start === end) throw mistake('a whole day is written 00:00-24:00');
  const starts = days
    .split(',')
    .flatMap(parseDays)
    .map((day) => day * DAY + start);
  return { starts: [...new Set(starts)], length: end > start ? end - start : end + DAY - start, zone: zoneNamed(zone) };
}

function parseDays(text: string): number[] {
  const [first = NaN, last = first, ...rest] = text.split('-').map((name) => {
    const typed = name.trim().toLowerCase();
    const day = typed.length < 3 ? -1 : DAYS.findIndex((candidate) => candidate.startsWith(typed));
    if (day < 0) throw mistake(`"${name.trim().slice(0, 20)}" is not a day`);
    return day;
  });
  if (rest.length > 0) throw mistake('a span of days has two ends');
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7);
}

function parseTime(text: string): number {
  const [hours = 0, minutes = 0] = text.split(':').map(Number);
  const time = (hours * 60 + minutes) * MINUTE;
  if (minutes > 59 || time > DAY) throw mistake(`${text} is not a time of day`);
  return time;
}

/** Making one is slow. The keys are valid zones in lower case, of which there are only so many. */
const zones = new Map<string, Intl.DateTimeFormat>();

function zoneNamed(timeZone: string): Intl.DateTimeFormat {
  const key = timeZone.toLowerCase();
  const refusal = (): RangeError => mistake(`${JSON.stringify(timeZone.slice(0, 40))} is not an IANA time zone`);
  // Intl takes more: offsets, in some versions of Node.js, and abbreviations, of which BST means Bangladesh.
  if (!/^(utc|gmt|[a-z][\w/+-]{3,})$/i.test(timeZone)) throw refusal();
  try {
    const zone = zones.get(key) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    zones.set(key, zone);
    return zone;
  } catch {
    throw refusal();
  }
}

function offsetAt(zone: Intl.DateTimeFormat, time: number): number {
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(zone.format(time)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
}

/** Goes from one change of the clocks to the next, since between them wall time runs as real time does. */
function openingOf({ starts, length, zone }: Range, from: number): number {
  const offset = offsetAt(zone, from);
  const ages = starts.map((start) => (((from + offset - FIRST_MONDAY - start) % WEEK) + WEEK) % WEEK);
  if (ages.some((age) => age < length)) return from;
  let [before, after] = [from, from + WEEK - Math.max(...ages)];
  if (offsetAt(zone, after) === offset) return after;
  while (after - before > 1) {
    const middle = Math.floor((before + after) / 2);
    if (offsetAt(zone, middle) === offset) before = middle;
    else after = middle;
  }
  return openingOf({ starts, length, zone }, after);
}

function mistake(what: string): RangeError {
  return new RangeError(`${what}; ${EXAMPLE}`);
}
