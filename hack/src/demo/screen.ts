import { styleText } from 'node:util';
import { createLogUpdate } from 'log-update';

export type Tone = 'green' | 'yellow' | 'red' | 'blue' | 'dim';

export interface Cell {
  readonly text: string;
  readonly tone?: Tone;
}

export interface Board {
  readonly columns: readonly { readonly title: string; readonly width: number }[];
  readonly rows: readonly (readonly Cell[])[];
  readonly footer: readonly Cell[];
}

/** A story told in lines, with one board below it. A terminal redraws the board; a pipe gets the rows that change. */
export class Screen {
  readonly #out: NodeJS.WriteStream;
  readonly #live?: ReturnType<typeof createLogUpdate>;
  #board?: Board;

  constructor(out: NodeJS.WriteStream) {
    this.#out = out;
    if (out.isTTY && process.env.TERM !== 'dumb') this.#live = createLogUpdate(out);
  }

  heading(text: string): void {
    this.say(`\n${this.#paint('bold', text)}`);
  }

  step(text: string): void {
    this.say(`${this.#paint('blue', '›')} ${text}`);
  }

  /** Reports something that was checked, and ends the demo if it does not hold. */
  check(holds: boolean, claim: string): void {
    if (!holds) throw new Error(`this should hold, but does not: ${claim}`);
    this.say(`${this.#paint('green', '✓')} ${claim}`);
  }

  say(text: string): void {
    this.#live?.clear();
    this.#out.write(`${text}\n`);
    if (this.#board) this.show(this.#board);
  }

  show(board: Board): void {
    const before = new Set(this.#board && this.#rowsOf(this.#board));
    const rows = this.#rowsOf(board);
    this.#board = board;
    if (this.#live)
      this.#live(['', ...rows, '', `  ${board.footer.map((cell) => this.#cell(cell)).join('')}`].join('\n'));
    else for (const row of rows) if (!before.has(row)) this.#out.write(`${row}\n`);
  }

  /** Leaves the board as it stands; later lines go below it. */
  freeze(): void {
    this.#live?.done();
    this.#board = undefined;
  }

  #rowsOf({ columns, rows }: Board): string[] {
    const header = columns.map(({ title }): Cell => ({ text: title, tone: 'dim' }));
    return [header, ...rows].map((row) =>
      `  ${row.map((cell, index) => this.#cell(cell, columns[index]?.width)).join('')}`.trimEnd(),
    );
  }

  #cell({ text, tone }: Cell, width = 0): string {
    return tone ? this.#paint(tone, text.padEnd(width)) : text.padEnd(width);
  }

  #paint(style: Tone | 'bold', text: string): string {
    return this.#live ? styleText(style, text, { stream: this.#out }) : text;
  }
}
