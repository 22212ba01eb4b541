import { stringFlag } from '@yurt/runtime';

export const nodeServantImageFlag = stringFlag({
  name: 'node-servant-image',
  default: 'openyurt/node-servant:latest',
  help: 'Image of the pods that update the static pods of a YurtStaticSet',
});
