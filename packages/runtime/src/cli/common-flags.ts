import { booleanFlag, integerFlag, stringFlag } from '../flags.ts';
import { must, orEmpty } from './checks.ts';

/** The flags of every long-running program. */
export const commonFlags = {
  kubeconfig: stringFlag({
    name: 'kubeconfig',
    default: '',
    help: "Path of a kubeconfig. Without it: $KUBECONFIG, the pod's service account, then ~/.kube/config",
  }),
  verbosity: integerFlag({ name: 'v', default: '0', help: '1 adds the flag values, 4 is debug and 6 is trace' }),
  format: stringFlag({
    name: 'logging-format',
    default: '',
    help: 'json or text; empty means text on a terminal and json elsewhere',
    check: orEmpty(must('json or text', (text) => text === 'json' || text === 'text')),
  }),
  version: booleanFlag({ name: 'version', default: 'false', help: 'Print the version and exit' }),
  help: booleanFlag({ name: 'help', default: 'false', help: 'Print this help and exit' }),
};
