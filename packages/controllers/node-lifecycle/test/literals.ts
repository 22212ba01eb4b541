import { FlagValues } from '@yurt/runtime';
import { settingsOf } from '../src/settings.ts';

export const DEFAULTS = settingsOf(new FlagValues());
export const CREATED = '2030-01-01T00:00:00Z';
export const NOW = '2030-01-01T01:00:00Z';
export const AUTONOMOUS = { 'node.openyurt.io/autonomy-duration': '24h' };

/** From `unreachable:NoExecute` and the like. */
export function taint(text, timeAdded = CREATED) {
  const [name, effect] = text.split(':');
  return { key: `node.kubernetes.io/${name}`, effect, timeAdded };
}

/** `ready` is the status of its `Ready` condition, if it has one. */
export function node(ready, { conditions = {}, heartbeat = CREATED, taints = [], unschedulable, ...metadata } = {}) {
  return {
    metadata: { name: 'a', uid: 'uid', resourceVersion: '1', creationTimestamp: CREATED, ...metadata },
    spec: { taints: taints.map((text) => taint(text)), unschedulable },
    status: {
      conditions: Object.entries({ ...conditions, ...(ready && { Ready: ready }) }).map(([type, status]) => ({
        type,
        status,
        lastHeartbeatTime: heartbeat,
      })),
    },
  };
}
