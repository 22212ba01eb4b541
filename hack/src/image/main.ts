import path from 'node:path';
import { parseArgs } from 'node:util';
import { readBuildInfo } from '../build/build-info.ts';
import { buildExecutables } from '../build/bundle.ts';
import { repositoryRoot as root } from '../workspaces.ts';
import { imageConfig, programFiles, runtimeFiles } from './layout.ts';
import { writeOciArchive } from './oci.ts';
import { parseReference } from './reference.ts';

const USAGE = `Usage: hack/image [--tag NAME:TAG] [--output FILE]

Builds the executables and writes the container image as an OCI archive.

  --tag NAME:TAG  The image's name (default: localhost/yurt-manager:VERSION)
  --output FILE   The archive (default: dist/yurt-manager.oci.tar)`;

const mebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

async function main(): Promise<string> {
  const { values } = parseArgs({
    options: {
      tag: { type: 'string', default: `localhost/yurt-manager:${readBuildInfo(root).version}` },
      output: { type: 'string', default: path.join(root, 'dist/yurt-manager.oci.tar') },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return USAGE;
  const { name } = parseReference(values.tag);
  if (values.output === '') throw new Error('--output needs the name of a file');
  if (process.platform !== 'linux') {
    throw new Error("the image takes this machine's Node, so it needs Linux; use the Dockerfile here");
  }

  await buildExecutables(root);
  const { digest, bytes, unpackedBytes } = await writeOciArchive(values.output, {
    name,
    config: imageConfig(root),
    layers: [runtimeFiles(), programFiles(root)],
  });
  return `${values.output}  ${mebibytes(bytes)}, ${mebibytes(unpackedBytes)} unpacked\n${name}@${digest}`;
}

try {
  console.log(await main());
} catch (error) {
  console.error(`hack/image: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
