import { createHash } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { parseReference } from './reference.ts';
import { tarOf, type Entry } from './tar.ts';

export type { Entry } from './tar.ts';

/** The `config` object of the OCI image specification. */
export interface ImageConfig {
  readonly User?: string;
  readonly Entrypoint?: readonly string[];
  readonly Cmd?: readonly string[];
  readonly Env?: readonly string[];
  readonly WorkingDir?: string;
  readonly Labels?: Readonly<Record<string, string>>;
}

export interface Image {
  /** NAME:TAG. */
  readonly name: string;
  readonly config: ImageConfig;
  /** Lowest first. */
  readonly layers: readonly (readonly Entry[])[];
}

export interface Archive {
  /** In full, as the kubelet asks for it. */
  readonly name: string;
  /** Of the manifest. */
  readonly digest: string;
  readonly bytes: number;
  readonly unpackedBytes: number;
}

const MEDIA_TYPE = 'application/vnd.oci.image';
const ARCHITECTURES: Partial<Record<string, string>> = { x64: 'amd64', arm64: 'arm64' };
const GZIP_OS_OFFSET = 9;
const GZIP_OS_UNKNOWN = 255;

const digestOf = (content: Uint8Array): string => `sha256:${createHash('sha256').update(content).digest('hex')}`;
const json = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));

/** Writes a Linux image of this machine's architecture. The same image always gives the same bytes. */
export async function writeOciArchive(file: string, image: Image): Promise<Archive> {
  const { name, tag } = parseReference(image.name);
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) throw new Error(`cannot make an image for ${process.arch}`);
  const platform = { architecture, os: 'linux' };

  const blobs = new Map<string, Buffer>();
  const store = (type: string, content: Buffer): { mediaType: string; digest: string; size: number } => {
    const digest = digestOf(content);
    blobs.set(`blobs/${digest.replace(':', '/')}`, content);
    return { mediaType: `${MEDIA_TYPE}.${type}`, digest, size: content.length };
  };

  const tars = await Promise.all(image.layers.map(tarOf));
  const layers = (await Promise.all(tars.map(compress))).map((layer) => store('layer.v1.tar+gzip', layer));
  const rootfs = { type: 'layers', diff_ids: tars.map(digestOf) };
  const config = store('config.v1+json', json({ ...platform, config: image.config, rootfs }));
  const manifest = store(
    'manifest.v1+json',
    json({ schemaVersion: 2, mediaType: `${MEDIA_TYPE}.manifest.v1+json`, config, layers }),
  );
  const annotations = { 'io.containerd.image.name': name, 'org.opencontainers.image.ref.name': tag };
  const index = {
    schemaVersion: 2,
    mediaType: `${MEDIA_TYPE}.index.v1+json`,
    manifests: [{ ...manifest, platform, annotations }],
  };

  const archive = await tarOf([
    { path: 'oci-layout', content: json({ imageLayoutVersion: '1.0.0' }) },
    { path: 'index.json', content: json(index) },
    ...[...blobs].map(([blobPath, content]) => ({ path: blobPath, content })),
  ]);
  await replaceFile(file, archive);
  const unpackedBytes = tars.reduce((sum, tar) => sum + tar.length, 0);
  return { name, digest: manifest.digest, bytes: archive.length, unpackedBytes };
}

async function compress(tar: Buffer): Promise<Buffer> {
  const compressed = await promisify(gzip)(tar);
  compressed[GZIP_OS_OFFSET] = GZIP_OS_UNKNOWN;
  return compressed;
}

/** Nobody sees half an archive. */
async function replaceFile(file: string, content: Buffer): Promise<void> {
  const draft = `${file}.${process.pid}.partial`;
  await mkdir(path.dirname(file), { recursive: true });
  try {
    await writeFile(draft, content);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
