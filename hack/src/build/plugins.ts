import { isBuiltin } from 'node:module';
import type { Plugin } from 'esbuild';

/** What client-node's KubeConfig imports for its own request path, which our transport replaces. */
const UNUSED_BY_KUBECONFIG: Partial<Record<string, readonly string[]>> = {
  undici: ['Agent', 'ProxyAgent'],
  './gen/index.js': ['createConfiguration', 'ServerConfiguration'],
  './middleware.js': ['setHeaderMiddleware'],
};

/** Leaves out megabytes of generated client, and undici, which cannot be loaded on Node 20. */
export const trimClientNode: Plugin = {
  name: 'trim-client-node',
  setup(build) {
    build.onResolve({ filter: /^(undici$|\.\/)/ }, ({ path, importer }) =>
      importer.endsWith('@kubernetes/client-node/dist/config.js') && UNUSED_BY_KUBECONFIG[path]
        ? { path, namespace: 'left-out' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'left-out' }, ({ path }) => ({
      contents: (UNUSED_BY_KUBECONFIG[path] ?? [])
        .map((name) => `export function ${name}() { throw new Error("client-node's ${name} is not bundled"); }`)
        .join('\n'),
    }));
  },
};

/**
 * Loads Node's own modules by a call rather than by `import`, which is hoisted and reads every export: importing
 * node:http, for one, loads the whole of Node's fetch.
 */
export const builtinsOnDemand: Plugin = {
  name: 'builtins-on-demand',
  setup(build) {
    build.onResolve({ filter: /^[a-z]/ }, ({ path }) =>
      isBuiltin(path) ? { path: path.replace(/^(node:)?/, 'node:'), namespace: 'builtin' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};
