export { csrApprover } from './csr/controller.ts';
export { hubLeader } from './leaders/hub-leader.ts';
export { hubLeaderConfig } from './leaders/hub-leader-config.ts';
export { hubLeaderRbac } from './leaders/hub-leader-rbac.ts';
