import { KubeClient, loadCredentials, Transport, type Credentials } from '@yurt/kube';
import { buildInfo } from '@yurt/runtime';

/** The flags that every command takes. */
export interface GlobalFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace?: string;
}

export interface Session {
  readonly client: KubeClient;
  readonly credentials: Credentials;
  /** From `-n`, else from the context, else `default`. */
  readonly namespace: string;
}

/** Connects, does the work, and closes the connections so that the process can end. */
export async function withSession(flags: GlobalFlags, work: (session: Session) => Promise<void>): Promise<void> {
  const credentials = await loadCredentials({ kubeconfig: flags.kubeconfig, context: flags.context });
  const transport = new Transport(credentials);
  const client = new KubeClient(transport, {
    userAgent: `kubectl-yurt/v${buildInfo.version}`,
    fieldManager: 'kubectl-yurt',
  });
  try {
    await work({ client, credentials, namespace: flags.namespace || credentials.namespace || 'default' });
  } finally {
    transport.close();
  }
}
