import { integerFlag, workersFlag, type Controller, type Flag } from '@yurt/runtime';
import { nodeServantImageFlag } from '@yurt/yurt-static-set';

/** All that the command line needs to know of a controller. */
export type ControllerEntry = Pick<Controller, 'name' | 'aliases' | 'flags'>;

const entry = (name: string, aliases: string | readonly string[], ...flags: Flag[]): ControllerEntry => ({
  name,
  aliases: [aliases].flat(),
  flags,
});

const positive = (value: number): string | undefined => (value > 0 ? undefined : `${value} is not above 0`);

/** Controllers that this manager does not have. Their names and flags are known, so that a command line carries over. */
export const unimplemented: readonly ControllerEntry[] = [
  entry('gateway-dns-controller', 'gatewaydns', workersFlag('gateway-dns', 1)),
  entry('gateway-internal-service-controller', 'gatewayinternalservice', workersFlag('gateway-internal-svc', 1)),
  entry('gateway-pickup-controller', 'gatewaypickup', workersFlag('gateway-pickup', 1)),
  entry('gateway-public-service-controller', 'gatewaypublicservice', workersFlag('gateway-public-svc', 1)),
  entry('load-balancer-set-controller', 'loadbalancerset', workersFlag('load-balancer-set', 3)),
  entry('platform-admin-controller', 'platformadmin', workersFlag('platform-administrator', 3)),
  entry(
    'yurt-node-conversion-controller',
    'yurtnodeconversion',
    integerFlag({
      name: 'concurrent-yurtnodeconversion-workers',
      default: '3',
      help: 'How many nodes are converted at once',
      check: positive,
    }),
    nodeServantImageFlag,
  ),
];
