import fc from 'fast-check';
import { expect, it } from 'vitest';
import { UnreadableRequestError } from '../../src/csr/der.ts';
import { parseRequest } from '../../src/csr/request.ts';
import {
  asking,
  bmp,
  cn,
  der,
  dns,
  extension,
  extensionRequest,
  ip,
  o,
  oid,
  ou,
  pem,
  request,
  san,
  sequence,
  set,
  signed,
} from './requests.ts';

const NAME = [set(cn('a'))];
const GOOD = signed([set(o('x'), o('y')), ...NAME], [asking(san(dns('a.b'), ip('192.0.2.1')))]);
const named = (...names) => request(NAME, [asking(san(...names))]);
const valued = (value, tag) => request([set(cn(value, tag))]);

it('gathers every attribute of every RDN', () => {
  expect(parseRequest(request([set(o('x'), cn('a'), o('y')), set(ou('unit')), set(o('z')), set(cn('b'))]))).toEqual({
    commonNames: ['a', 'b'],
    organizations: ['x', 'y', 'z'],
    dnsNames: [],
    ips: [],
  });
});

it.each([
  ['UTF8String', 0x0c, 'zoë', 'zoë'],
  ['UTF8String with a byte order mark', 0x0c, '\uFEFFa', '\uFEFFa'],
  ['NumericString', 0x12, '12', '12'],
  ['PrintableString', 0x13, 'a:b', 'a:b'],
  ['TeletexString', 0x14, 'a_b', 'a_b'],
  ['IA5String', 0x16, 'a@b', 'a@b'],
  ['BMPString', 0x1e, bmp('zoë'), 'zoë'],
])('reads a %s', (_, tag, value, text) => {
  expect(parseRequest(valued(value, tag)).commonNames).toEqual([text]);
});

it('gives each name and address one spelling', () => {
  const addresses = ['00000000000000000000ffffc0000201', 'fd000000000000000000000000020001'].map(ip);
  expect(parseRequest(named(dns('Edge-1.Example'), ...addresses))).toMatchObject({
    dnsNames: ['edge-1.example'],
    ips: ['192.0.2.1', 'fd00::2:1'],
  });
});

it('reads critical names beside other extensions and attributes, with CRLF line ends', () => {
  const critical = sequence(oid('551d11'), der(0x01, [0xff]), der(0x04, sequence(dns('a'))));
  const password = sequence(oid('2a864886f70d010907'), set(der(0x0c, 'word')));
  const text = pem(signed(NAME, [password, asking(extension('551d13', sequence()), critical)]));
  expect(parseRequest(btoa(text.replaceAll('\n', '\r\n'))).dnsNames).toEqual(['a']);
});

it.each([
  ['nothing', '', 'exactly one'],
  ['two PEM blocks', btoa(pem(GOOD) + pem(GOOD)), 'exactly one'],
  ['text before the block', btoa(`note\n${pem(GOOD)}`), 'exactly one'],
  ['PEM headers', btoa(pem(GOOD).replace('\n', '\nKey: value\n\n')), 'exactly one'],
  ['another kind of block', btoa(pem(GOOD).replaceAll(' REQUEST', '')), 'exactly one'],
  ['padding inside the base64', btoa(pem(GOOD).replace('\n', '\nAA==\n')), 'base64'],
  ['an oversized request', btoa(pem(GOOD) + '\n'.repeat(40_000)), 'too long'],
  ['a cut request', btoa(pem(GOOD.subarray(0, -1))), 'cut short'],
  ['bytes after the request', btoa(pem(Buffer.concat([GOOD, sequence()]))), 'shape'],
  ['an indefinite length', request([Buffer.from([0x31, 0x80, ...cn('a'), 0, 0])]), 'shortest'],
  ['a padded length', request([Buffer.from([0x31, 0x81, cn('a').length, ...cn('a')])]), 'shortest'],
  ['a padded identifier', request([set(sequence(oid('5504800a'), der(0x0c, 'x')))]), 'identifier'],
  ['an attribute with two values', request([set(sequence(oid('55040a'), der(0x0c, 'x'), der(0x0c, 'y')))]), 'shape'],
  ['a uid in the subject', request([set(sequence(oid('2b0601040183c25302'), der(0x0c, 'x')))]), 'non-standard'],
  ['a UniversalString', valued([0, 0, 0, 0x61], 0x1c), 'plain text'],
  ['a constructed string', valued(der(0x0c, 'a'), 0x2c), 'plain text'],
  ['invalid UTF-8', valued([0xc1, 0xa1], 0x0c), 'plain text'],
  ['Teletex beyond ASCII', valued([0xe9], 0x14), 'plain text'],
  ['a BMPString that ends in NUL', valued(bmp('a\0'), 0x1e), 'plain text'],
  ['half a BMPString', valued([0], 0x1e), 'plain text'],
  ['two extension requests', request(NAME, [asking(), asking(san(dns('a')))]), 'several'],
  [
    'two lists in one extension request',
    request(NAME, [extensionRequest(sequence(), sequence(san(dns('a'))))]),
    'shape',
  ],
  ['two lists of names', request(NAME, [asking(san(dns('a')), san(dns('b')))]), 'repeated'],
  [
    'a request for an authority',
    request(NAME, [asking(extension('551d13', sequence(der(0x01, [0xff]))))]),
    'authority',
  ],
  ['an e-mail address', named(der(0x81, 'a@example.com')), 'neither a DNS name'],
  ['a URI', named(der(0x86, 'spiffe://a')), 'neither a DNS name'],
  ['an unknown kind of name', named(der(0xa0, oid('2a03'))), 'neither a DNS name'],
  ['a trailing dot', named(dns('kubernetes.')), 'host name'],
  ['a wildcard', named(dns('*.example.com')), 'host name'],
  ['a NUL in a name', named(dns('a\0.example.com')), 'host name'],
  ['an address with a mask', named(ip('c0000200ffffff00')), '4 nor 16'],
])('refuses %s', (_, encoded, reason) => {
  expect(() => parseRequest(encoded)).toThrow(UnreadableRequestError);
  expect(() => parseRequest(encoded)).toThrow(reason);
});

it('either refuses a damaged request or finds only names that are in it', () => {
  const edit = fc.tuple(fc.nat(GOOD.length), fc.nat(1), fc.array(fc.nat(255), { maxLength: 2 }));
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const bytes = Buffer.from(edits.reduce((all, [at, cut, added]) => all.toSpliced(at, cut, ...added), [...GOOD]));
      let names;
      try {
        names = parseRequest(btoa(pem(bytes)));
      } catch (error) {
        outcomes.add('refused');
        return error instanceof UnreadableRequestError;
      }
      outcomes.add('read');
      return [...names.commonNames, ...names.organizations].every((name) => bytes.includes(name));
    }),
    { seed: 7, numRuns: 5000 },
  );
  expect(outcomes).toEqual(new Set(['refused', 'read']));
});
