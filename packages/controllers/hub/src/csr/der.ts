import { isUtf8 } from 'node:buffer';

/** The request is malformed, or is encoded in a way that the signer might read differently. */
export class UnreadableRequestError extends Error {
  override readonly name = 'UnreadableRequestError';
}

export const Tag = {
  boolean: 0x01,
  integer: 0x02,
  bitString: 0x03,
  octetString: 0x04,
  oid: 0x06,
  utf8String: 0x0c,
  numericString: 0x12,
  printableString: 0x13,
  teletexString: 0x14,
  ia5String: 0x16,
  bmpString: 0x1e,
  sequence: 0x30,
  set: 0x31,
  attributes: 0xa0,
  dnsName: 0x82,
  ipAddress: 0x87,
} as const;

export interface Element {
  readonly tag: number;
  readonly content: Buffer;
}

/**
 * Splits bytes into the DER elements that fill them exactly. ASN.1 libraries also take BER and skip what they do not
 * know, which is how two readers come to see different names in one request.
 */
export function elementsOf(bytes: Buffer): Element[] {
  const elements: Element[] = [];
  for (let at = 0; at < bytes.length;) {
    const [tag, first] = [bytes[at], bytes[at + 1]];
    if (tag === undefined || first === undefined) throw new UnreadableRequestError('an element is cut short');
    if ((tag & 0x1f) === 0x1f) throw new UnreadableRequestError('an element has a tag of several bytes');
    const lengthBytes = first < 0x80 ? 0 : first - 0x80;
    const start = at + 2 + lengthBytes;
    const length = first < 0x80 ? first : longLength(bytes.subarray(at + 2, start));
    at = start + length;
    if (at > bytes.length) throw new UnreadableRequestError('an element is cut short');
    elements.push({ tag, content: bytes.subarray(start, at) });
  }
  return elements;
}

function longLength(bytes: Buffer): number {
  const length = bytes.length === 1 || bytes.length === 2 ? bytes.readUIntBE(0, bytes.length) : 0;
  if (length < 0x80 || bytes[0] === 0) throw new UnreadableRequestError('a length is not in its shortest form');
  return length;
}

/** The contents of exactly these elements, in this order. */
export function fieldsOf<const Tags extends readonly number[]>(
  bytes: Buffer,
  tags: Tags,
  what: string,
): { [Position in keyof Tags]: Buffer } {
  const elements = elementsOf(bytes);
  if (elements.length !== tags.length || elements.some(({ tag }, position) => tag !== tags[position])) {
    throw new UnreadableRequestError(`${what} has an unexpected shape`);
  }
  return elements.map(({ content }) => content) as { [Position in keyof Tags]: Buffer };
}

/** The contents of any number of elements of one kind. */
export function itemsOf(bytes: Buffer, tag: number, what: string): Buffer[] {
  return elementsOf(bytes).map((element) => {
    if (element.tag !== tag) throw new UnreadableRequestError(`${what} has an unexpected shape`);
    return element.content;
  });
}

/** An object identifier in hex. Padding is refused, so that equal identifiers have equal bytes. */
export function oidOf(content: Buffer): string {
  const isPadded = content.some((byte, at) => byte === 0x80 && (content[at - 1] ?? 0) < 0x80);
  if (isPadded || (content.at(-1) ?? 0x80) >= 0x80) throw new UnreadableRequestError('an identifier is malformed');
  return content.toString('hex');
}

const ASCII_ALPHABETS: ReadonlyMap<number, RegExp> = new Map([
  [Tag.numericString, /^[\d ]*$/],
  [Tag.printableString, /^[A-Za-z\d '()+,\-./:=?*&]*$/],
  // Go's reading of Teletex beyond ASCII depends on its version.
  [Tag.teletexString, /^[ -~]*$/],
  [Tag.ia5String, /^[ -~]*$/],
]);

/** Go ignores a value of any other type, and drops a BMPString's closing NUL, so both are refused. */
export function textOf({ tag, content }: Element): string {
  const text = decode(tag, content);
  if (text === undefined || /[\p{Cc}\p{Cs}]/u.test(text)) {
    throw new UnreadableRequestError(`a subject value with tag ${tag} is not plain text`);
  }
  return text;
}

function decode(tag: number, content: Buffer): string | undefined {
  if (tag === Tag.utf8String) return isUtf8(content) ? content.toString('utf8') : undefined;
  if (tag === Tag.bmpString) {
    return content.length % 2 === 0 ? Buffer.from(content).swap16().toString('utf16le') : undefined;
  }
  const text = content.toString('latin1');
  return ASCII_ALPHABETS.get(tag)?.test(text) ? text : undefined;
}
