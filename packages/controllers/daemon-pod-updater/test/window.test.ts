import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { nextOpening, parseWindow } from '../src/window.ts';

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const STEP = 30 * 60_000;
const STEPS_A_DAY = 48;

const opening = (text, now) => new Date(nextOpening(parseWindow(text), Date.parse(now)));

describe('reading a window', () => {
  it.each([
    'mon-FRI 9:00-17:30 europe/berlin',
    '  Monday - Friday   09:00 - 17:30\tEurope/Berlin ;\n',
    'Mon–Fri 9:00—17:30 Europe/Berlin',
    'Mon, Tues,Wed-Thurs , Fri,Fri 9:00-17:30 Europe/Berlin',
  ])('takes %j as people type it', (text) => {
    expect(parseWindow(text)).toEqual(parseWindow('Mon-Fri 09:00-17:30 Europe/Berlin'));
  });

  it.each([
    ['', '1 to 16 ranges'],
    ['Mon 1:00-2:00 UTC;'.repeat(17), '1 to 16 ranges'],
    ['weekdays', 'days, two times and a time zone'],
    ['Mon 22:00-04:00', 'days, two times and a time zone'],
    ['weekdays 22:00-04:00 UTC', '"weekdays" is not a day'],
    ['S 22:00-04:00 UTC', '"S" is not a day'],
    ['Mon-Wed-Fri 22:00-04:00 UTC', 'two ends'],
    ['Mon 22:60-04:00 UTC', '22:60 is not a time'],
    ['Mon 22:00-24:01 UTC', '24:01 is not a time'],
    ['Mon 24:00-04:00 UTC', 'starts before 24:00'],
    ['Mon 04:00-04:00 UTC', '00:00-24:00'],
    ['Mon 22:00-04:00 Europe/Berlinn', 'not an IANA time zone'],
    ['Mon 22:00-04:00 BST', 'not an IANA time zone'],
    ['Mon 22:00-04:00 +02:00', 'not an IANA time zone'],
  ])('refuses %j, with an example', (text, why) => {
    expect(() => parseWindow(text)).toThrow(why);
    expect(() => parseWindow(text)).toThrow('Mon-Fri 22:00-04:00 Europe/Berlin');
  });

  it('gives any text either an opening within two weeks or a short refusal', () => {
    const noise = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('-', ',', ';', ':', ' ', '0', '9', 'Sun'));
    const edits = fc.array(fc.tuple(fc.nat(60), fc.nat(3), noise, fc.constantFrom(1, 1, 1, 900)), { maxLength: 3 });
    const now = Date.parse('2030-03-27T12:00:00Z');
    const outcomes = new Set();
    const check = (changes) => {
      const text = changes.reduce(
        (before, [at, cut, piece, times]) => before.slice(0, at) + piece.repeat(times) + before.slice(at + cut),
        'Mon-Fri,Sun 22:00-04:00 Europe/Berlin; Sat 0:00-24:00 UTC',
      );
      try {
        const wait = nextOpening(parseWindow(text), now) - now;
        outcomes.add('taken');
        return wait >= 0 && wait <= 14 * STEPS_A_DAY * STEP;
      } catch (error) {
        outcomes.add('refused');
        return error instanceof RangeError && /^.{1,300}; for example/s.test(error.message);
      }
    };
    fc.assert(fc.property(edits, check), { seed: 1, numRuns: 3000 });
    expect(outcomes.size).toBe(2);
  });
});

describe('the next opening', () => {
  it.each([
    ['is now, past midnight', 'Sat 23:00-02:00 Asia/Tokyo', '2030-01-06T01:00+09:00', '2030-01-06T01:00+09:00'],
    ['goes by the starting day', 'Sat 23:00-02:00 Asia/Tokyo', '2030-01-06T23:30+09:00', '2030-01-12T23:00+09:00'],
    ['wraps from Sunday to Monday', 'Sun 23:00-02:00 UTC', '2030-01-07T01:59Z', '2030-01-07T01:59Z'],
    ['leaves the end out', 'Sun 23:00-02:00 UTC', '2030-01-07T02:00Z', '2030-01-13T23:00Z'],
    ['is the soonest', 'Fri 1:00-2:00 UTC; Wed 9:00-9:05 Asia/Kathmandu', '2030-01-07T00:00Z', '2030-01-09T03:15Z'],
    ['follows a gap', 'Sun 02:30-04:00 Europe/Berlin', '2030-03-30T12:00Z', '2030-03-31T03:00+02:00'],
    ['skips what a gap swallows', 'Sun 02:00-03:00 Europe/Berlin', '2030-03-30T12:00Z', '2030-04-07T02:00+02:00'],
    ['comes again in a fold', 'Sun 02:00-02:30 Europe/Berlin', '2030-10-27T02:45+02:00', '2030-10-27T02:00+01:00'],
  ])('%s', (_, text, now, expected) => {
    expect(opening(text, now)).toEqual(new Date(expected));
  });

  it.each([
    ['Europe/Berlin', '2030-03-31'],
    ['Europe/Berlin', '2030-10-27'],
    ['America/St_Johns', '2030-11-03'],
    ['America/Santiago', '2030-09-08'],
    ['Australia/Lord_Howe', '2030-04-07'],
    ['Australia/Lord_Howe', '2030-10-06'],
  ])('agrees with watching the wall clock in %s around %s', (timeZone, day) => {
    const clock = new Intl.DateTimeFormat('en-GB', { timeZone, weekday: 'short', hour: '2-digit', minute: '2-digit' });
    const readings = Array.from({ length: 26 * STEPS_A_DAY }, (_, index) => {
      const time = Date.parse(day) + (index - 8 * STEPS_A_DAY) * STEP;
      const [name, hours, minutes] = clock.format(time).split(/\W+/);
      return { time, weekday: DAYS.indexOf(name), slot: hours * 2 + minutes / 30 };
    });
    const hasChange = readings.some(({ slot }, index) => index > 0 && slot !== (readings[index - 1].slot + 1) % 48);
    expect(hasChange).toBe(true);

    // Clocks change at night and at weekends.
    const slots = fc.oneof(fc.nat(8), fc.nat(STEPS_A_DAY - 1));
    const days = fc.uniqueArray(fc.oneof(fc.constantFrom(5, 6), fc.nat(6)), { minLength: 1, maxLength: 2 });
    const starts = fc.oneof(
      fc.nat(10 * STEPS_A_DAY),
      fc.integer({ min: 7 * STEPS_A_DAY + 16, max: 8 * STEPS_A_DAY + 16 }),
    );
    const typed = (slot) => `${Math.floor(slot / 2)}:${slot % 2 ? '30' : '00'}`;
    const check = (weekdays, from, to, start, into) => {
      fc.pre(from !== to);
      const isOpen = ({ weekday, slot }) =>
        from < to
          ? weekdays.includes(weekday) && slot >= from && slot < to
          : (weekdays.includes(weekday) && slot >= from) || (weekdays.includes((weekday + 6) % 7) && slot < to);
      const window = parseWindow(`${weekdays.map((each) => DAYS[each])} ${typed(from)}-${typed(to)} ${timeZone}`);
      const now = readings[start].time + into;
      expect(nextOpening(window, now)).toBe(Math.max(now, readings.slice(start).find(isOpen).time));
    };
    fc.assert(fc.property(days, slots, slots, starts, fc.nat(STEP - 1), check), { seed: 1, numRuns: 600 });
  });
});
