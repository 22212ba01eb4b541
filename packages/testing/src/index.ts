export { isWrite, type AuditEntry, type AuditLevel } from './audit.ts';
export * from './authority.ts';
export * from './builders.ts';
export { findExecutable, run, startChild, type Child, type ChildOptions, type Exit, type Finished } from './child.ts';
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
export * from './crds.ts';
export * from './eventually.ts';
export { FLEET_USER_AGENT, nodeNames, startFleet, type Fleet, type FleetOptions } from './fleet/fleet.ts';
export type { Behaviour } from './fleet/pod-runner.ts';
export type { PodBehaviour } from './fleet/pod-status.ts';
export * from './metrics.ts';
export { freePort, retryIfPortTaken } from './ports.ts';
export { startFaultProxy, type FaultProxy, type RuleOptions, type StagedRuleOptions } from './proxy/fault-proxy.ts';
export type { Answer, Match, ProxiedRequest, Rule } from './proxy/rules.ts';
export * from './rights.ts';
