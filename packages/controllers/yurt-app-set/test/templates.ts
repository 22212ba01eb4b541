export const wire = (value) => JSON.parse(JSON.stringify(value));

export const template = (container = {}, spec = {}, pod = {}) => ({
  spec: {
    selector: { matchLabels: { app: 'a' } },
    template: {
      metadata: { labels: { app: 'a' } },
      spec: { containers: [{ name: 'c', image: 'nginx', ...container }], ...pod },
    },
    ...spec,
  },
});

export const patching = (...patches) => ({
  pools: ['a'],
  tweaks: { patches: patches.map(([operation, path, value]) => ({ operation, path, value })) },
});
