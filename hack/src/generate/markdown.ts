export const NOTICE = '<!-- Written by hack/generate. Do not edit. -->';

export const code = (text: string): string => (text === '' ? '' : `\`${text}\``);

export const codes = (texts: readonly string[]): string => texts.map(code).join(', ');

/** Help is plain text, in which a `*` or a `<` stands for itself. */
export const plain = (text: string): string => text.replaceAll(/[\\*<[`~$]/g, String.raw`\$&`);

export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', String.raw`\|`)).join(' | ')} |`;
  return [line(headings), `|${'---|'.repeat(headings.length)}`, ...rows.map(line)].join('\n');
}

export const page = (...blocks: readonly string[]): string => `${[NOTICE, ...blocks].join('\n\n')}\n`;
