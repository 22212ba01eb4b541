export { isWrite, type AuditEntry, type AuditLevel } from './audit.ts';
export * from './authority.ts';
export * from './builders.ts';
export { run, startChild, type Child, type ChildOptions, type Exit, type Finished } from './child.ts';
export { tempDir, type TempDir } from './cleanup.ts';
export {
  startControlPlane,
  type ControllerManagerOptions,
  type ControlPlane,
  type ControlPlaneOptions,
  type Identity,
  type KubeconfigOptions,
  type ServiceAccountRef,
} from './control-plane.ts';
export * from './eventually.ts';
export * from './metrics.ts';
export { freePort, retryIfPortTaken } from './ports.ts';
