import { isIP, SocketAddress } from 'node:net';

/** One spelling for each address, or nothing for other text. Go signs an IPv4-mapped address as plain IPv4. */
export function canonicalIp(text: string): string | undefined {
  if (isIP(text) !== 6) return isIP(text) === 4 ? text : undefined;
  const [address] = text.split('%');
  return new SocketAddress({ address, family: 'ipv6' }).address.replace(/^::ffff:(?=\d+\.)/, '');
}

/** The address that 4 or 16 bytes stand for. */
export function ipOfBytes(bytes: Buffer): string | undefined {
  if (bytes.length === 4) return bytes.join('.');
  return bytes.length === 16 ? canonicalIp(bytes.toString('hex').replaceAll(/.{4}(?!$)/g, '$&:')) : undefined;
}

/** Rules out wildcards, trailing dots and all else that clients match in different ways. */
export function isHostName(text: string): boolean {
  return text.length <= 253 && text.split('.').every((label) => /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/i.test(label));
}
