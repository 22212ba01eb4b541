import { ipOfBytes, isHostName } from './addresses.ts';
import { elementsOf, fieldsOf, itemsOf, oidOf, Tag, textOf, UnreadableRequestError } from './der.ts';

/** The names that the signer would put in the certificate. */
export interface RequestedNames {
  readonly commonNames: readonly string[];
  readonly organizations: readonly string[];
  /** In lower case. */
  readonly dnsNames: readonly string[];
  /** As `canonicalIp` spells them. */
  readonly ips: readonly string[];
}

/** Of `spec.request` as it is sent. A hub's is under 1 KiB. */
export const MAX_REQUEST_LENGTH = 32 * 1024;

const COMMON_NAME = '550403';
const ORGANIZATION = '55040a';
const STANDARD_ATTRIBUTE = /^5504..$/;
const EXTENSION_REQUEST = '2a864886f70d01090e';
const ALTERNATIVE_NAMES = '551d11';
const BASIC_CONSTRAINTS = '551d13';

const PEM =
  /^-----BEGIN CERTIFICATE REQUEST-----\r?\n((?:[A-Za-z\d+/=]+\r?\n)+)-----END CERTIFICATE REQUEST-----[\r\n]*$/;

/**
 * Reads `spec.request`, a PKCS #10 request in PEM in base64. It takes only what Go's crypto/x509 reads the same way,
 * and throws an `UnreadableRequestError` for the rest. The API server and the signer each check the signature.
 */
export function parseRequest(encoded: string): RequestedNames {
  const [request] = fieldsOf(derOf(encoded), [Tag.sequence], 'the request');
  const [info] = fieldsOf(request, [Tag.sequence, Tag.sequence, Tag.bitString], 'the request');
  const infoTags = [Tag.integer, Tag.sequence, Tag.sequence, Tag.attributes] as const;
  const [version, subject, , attributes] = fieldsOf(info, infoTags, 'the signed part');
  if (version.toString('hex') !== '00') throw new UnreadableRequestError('its version is unknown');

  const extensions = extensionsOf(attributes);
  // Kubernetes' signer drops every extension but the names. Another signer might not.
  if ((extensions.get(BASIC_CONSTRAINTS)?.toString('hex') ?? '3000') !== '3000') {
    throw new UnreadableRequestError('its basic constraints may ask for an authority');
  }
  return { ...subjectOf(subject), ...alternativeNamesOf(extensions.get(ALTERNATIVE_NAMES)) };
}

function derOf(encoded: string): Buffer {
  if (encoded.length > MAX_REQUEST_LENGTH) throw new UnreadableRequestError('it is too long');
  const base64 = PEM.exec(Buffer.from(encoded, 'base64').toString('latin1'))?.[1]?.replaceAll(/\s/g, '');
  if (base64 === undefined) throw new UnreadableRequestError('it is not exactly one CERTIFICATE REQUEST block');
  const der = Buffer.from(base64, 'base64');
  if (der.toString('base64') !== base64) throw new UnreadableRequestError('its base64 is malformed');
  return der;
}

function subjectOf(subject: Buffer): Pick<RequestedNames, 'commonNames' | 'organizations'> {
  const commonNames: string[] = [];
  const organizations: string[] = [];
  // One RDN may hold several attributes: a hub puts all of its organizations in one.
  const attributes = itemsOf(subject, Tag.set, 'the subject').flatMap((rdn) =>
    itemsOf(rdn, Tag.sequence, 'the subject'),
  );
  for (const attribute of attributes) {
    const [type, value, ...rest] = elementsOf(attribute);
    if (type?.tag !== Tag.oid || !value || rest.length > 0) {
      throw new UnreadableRequestError('the subject has an unexpected shape');
    }
    const oid = oidOf(type.content);
    // The API server takes a user's uid from a private attribute.
    if (!STANDARD_ATTRIBUTE.test(oid)) throw new UnreadableRequestError('the subject has a non-standard attribute');
    const text = textOf(value);
    if (oid === COMMON_NAME) commonNames.push(text);
    if (oid === ORGANIZATION) organizations.push(text);
  }
  return { commonNames, organizations };
}

function extensionsOf(attributes: Buffer): Map<string, Buffer> {
  const [values, ...others] = itemsOf(attributes, Tag.sequence, 'an attribute').flatMap((attribute) => {
    const [type, set] = fieldsOf(attribute, [Tag.oid, Tag.set], 'an attribute');
    return oidOf(type) === EXTENSION_REQUEST ? [set] : [];
  });
  if (others.length > 0) throw new UnreadableRequestError('it has several extension requests');

  const extensions = new Map<string, Buffer>();
  if (!values) return extensions;
  const [list] = fieldsOf(values, [Tag.sequence], 'the extension request');
  for (const extension of itemsOf(list, Tag.sequence, 'the extension request')) {
    const [oid, value] = extensionOf(extension);
    if (extensions.has(oid)) throw new UnreadableRequestError('an extension is repeated');
    extensions.set(oid, value);
  }
  return extensions;
}

function extensionOf(extension: Buffer): [oid: string, value: Buffer] {
  if (elementsOf(extension).length === 2) {
    const [type, value] = fieldsOf(extension, [Tag.oid, Tag.octetString], 'an extension');
    return [oidOf(type), value];
  }
  const [type, , value] = fieldsOf(extension, [Tag.oid, Tag.boolean, Tag.octetString], 'an extension');
  return [oidOf(type), value];
}

function alternativeNamesOf(extension: Buffer | undefined): Pick<RequestedNames, 'dnsNames' | 'ips'> {
  const dnsNames: string[] = [];
  const ips: string[] = [];
  const names = extension ? elementsOf(fieldsOf(extension, [Tag.sequence], 'the list of names')[0]) : [];
  for (const { tag, content } of names) {
    if (tag === Tag.dnsName) {
      const name = content.toString('latin1');
      if (!isHostName(name)) throw new UnreadableRequestError('a DNS name is not a plain host name');
      dnsNames.push(name.toLowerCase());
    } else if (tag === Tag.ipAddress) {
      const ip = ipOfBytes(content);
      if (!ip) throw new UnreadableRequestError('an IP address has neither 4 nor 16 bytes');
      ips.push(ip);
    } else {
      throw new UnreadableRequestError('an alternative name is neither a DNS name nor an IP address');
    }
  }
  return { dnsNames, ips };
}
