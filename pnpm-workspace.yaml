packages:
  - cmd/*
  - packages/*
  - packages/controllers/*
  - hack

# esbuild finds its binary without running its install script.
allowBuilds:
  esbuild: false

# The one cycle is for tests only: kube is tested with the harness that is built on it.
ignoreWorkspaceCycles: true

catalog:
  '@kubernetes/client-node': ^2.0.2
  '@peculiar/x509': ^3.1.0
  fast-check: ^4.3.0
  pbf: ^5.2.1
  p-queue: ^10.0.0
  pino: ^10.4.0
  prom-client: ^15.1.3
  reflect-metadata: ^0.2.2
  yaml: ^2.8.1
  yargs: ^18.2.1
  zod: ^4.6.7
  '@types/yargs': ^17.0.35
