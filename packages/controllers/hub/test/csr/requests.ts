import { generateKeyPairSync, sign } from 'node:crypto';

const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const hex = (text) => Buffer.from(text, 'hex');

/** Requests are put together by hand, since no library writes the odd ones. */
export function der(tag, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = content;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), content]);
}
export const sequence = (...parts) => der(0x30, ...parts);
export const set = (...parts) => der(0x31, ...parts);
export const oid = (text) => der(0x06, hex(text));

const attribute =
  (type) =>
  (value, tag = 0x0c) =>
    sequence(oid(type), der(tag, value));
export const cn = attribute('550403');
export const o = attribute('55040a');
export const ou = attribute('55040b');
export const bmp = (text) => Buffer.from(text, 'utf16le').swap16();

export const dns = (name) => der(0x82, name);
export const ip = (text) => der(0x87, text.includes('.') ? text.split('.').map(Number) : hex(text));
export const extension = (type, value) => sequence(oid(type), der(0x04, value));
export const san = (...names) => extension('551d11', sequence(...names));
export const extensionRequest = (...lists) => sequence(oid('2a864886f70d01090e'), set(...lists));
export const asking = (...extensions) => extensionRequest(sequence(...extensions));

export function signed(rdns, attributes = []) {
  const key = publicKey.export({ type: 'spki', format: 'der' });
  const info = sequence(der(0x02, [0]), sequence(...rdns), key, der(0xa0, ...attributes));
  return sequence(info, sequence(oid('2a8648ce3d040302')), der(0x03, [0], sign('sha256', info, privateKey)));
}
export const pem = (bytes) =>
  `-----BEGIN CERTIFICATE REQUEST-----\n${bytes.toString('base64').replaceAll(/.{1,64}/g, '$&\n')}-----END CERTIFICATE REQUEST-----\n`;
export const request = (rdns, attributes) => btoa(pem(signed(rdns, attributes)));

export const subject = (name, organizations) => [set(...organizations.map((value) => o(value))), set(cn(name))];
export const HUB_GROUPS = ['system:nodes', 'openyurt:yurthub'];
export const IN_CLUSTER = [
  'kubernetes',
  'kubernetes.default',
  'kubernetes.default.svc',
  'kubernetes.default.svc.cluster.local',
];
const HUB_NAMES = [...IN_CLUSTER.map(dns), ...['10.96.0.1', '169.254.2.1', '127.0.0.1'].map(ip)];

export const clientSpec = (name, organizations = HUB_GROUPS, attributes = []) => ({
  signerName: 'kubernetes.io/kube-apiserver-client',
  usages: ['digital signature', 'key encipherment', 'client auth'],
  request: request(subject(name, organizations), attributes),
});
export const servingSpec = (name, names, organizations = ['system:nodes']) => ({
  signerName: 'kubernetes.io/kubelet-serving',
  usages: ['digital signature', 'key encipherment', 'server auth'],
  request: request(subject(name, organizations), names.length > 0 ? [asking(san(...names))] : []),
});
export const hubServingSpec = (name, ...more) => servingSpec(name, [...HUB_NAMES, ...more]);
