import { parseArgs } from 'node:util';
import { messageOf } from '@yurt/kube';
import { repositoryRoot } from '../workspaces.ts';
import { chartDefinitions } from './chart.ts';
import { customResourceDefinitions } from './crds.ts';
import { dashboard } from './dashboard.ts';
import { outdated, write, type GeneratedFile } from './files.ts';
import { flagReference } from './flag-reference.ts';
import { metricReference } from './metric-reference.ts';

const GENERATORS: readonly (() => GeneratedFile[])[] = [
  chartDefinitions,
  customResourceDefinitions,
  dashboard,
  flagReference,
  metricReference,
];

function readOptions(): { readonly check: boolean; readonly root: string } {
  try {
    return parseArgs({
      options: { check: { type: 'boolean', default: false }, root: { type: 'string', default: repositoryRoot } },
    }).values;
  } catch (error) {
    console.error(`hack/generate: ${messageOf(error)}\nUsage: hack/generate [--check] [--root FOLDER]`);
    process.exit(2);
  }
}

const { check, root } = readOptions();
const files = GENERATORS.flatMap((generate) => generate());
for (const file of outdated(root, files)) {
  if (check) {
    console.error(`${file.path} is out of date: run hack/generate`);
    process.exitCode = 1;
  } else {
    write(root, file);
    console.log(`wrote ${file.path}`);
  }
}
