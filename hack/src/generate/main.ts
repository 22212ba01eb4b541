import { parseArgs } from 'node:util';
import { messageOf } from '@yurt/kube';
import { repositoryRoot } from '../workspaces.ts';
import { chartDefinitions } from './chart.ts';
import { customResourceDefinitions } from './crds.ts';
import { dashboard } from './dashboard.ts';
import { outdated, write, type GeneratedFile } from './files.ts';
import { flagReference } from './flag-reference.ts';
import { metricReference } from './metric-reference.ts';
import { readSchemas, typeTable } from './type-table.ts';

const GENERATORS: readonly (() => GeneratedFile[])[] = [
  chartDefinitions,
  customResourceDefinitions,
  dashboard,
  flagReference,
  metricReference,
];

function readOptions(): { readonly check: boolean; readonly types: boolean; readonly root: string } {
  try {
    return parseArgs({
      options: {
        check: { type: 'boolean', default: false },
        types: { type: 'boolean', default: false },
        root: { type: 'string', default: repositoryRoot },
      },
    }).values;
  } catch (error) {
    console.error(`hack/generate: ${messageOf(error)}\nUsage: hack/generate [--check] [--types] [--root FOLDER]`);
    process.exit(2);
  }
}

async function typeTableOfPinnedServer(): Promise<GeneratedFile> {
  const { startControlPlane } = await import('@yurt/testing');
  const plane = await startControlPlane();
  try {
    return typeTable(await readSchemas(plane.client));
  } finally {
    await plane.stop();
  }
}

const { check, types, root } = readOptions();
const files = types ? [await typeTableOfPinnedServer()] : GENERATORS.flatMap((generate) => generate());
for (const file of outdated(root, files)) {
  if (check) {
    console.error(`${file.path} is out of date: run hack/generate${types ? ' --types' : ''}`);
    process.exitCode = 1;
  } else {
    write(root, file);
    console.log(`wrote ${file.path}`);
  }
}
