import { isConflict, ref, Secrets, type KubeClient } from '@yurt/kube';
import { ITEMS, materialOf, type Material } from './material.ts';

export interface Snapshot {
  readonly material: Material;
  /** Gives false, and writes nothing, if the store has changed since it was read. */
  replace(material: Material): Promise<boolean>;
}

export type CertificateStore = (signal: AbortSignal) => Promise<Snapshot>;

/** The Secret must exist: a right to create Secrets cannot be narrowed to one name. */
export function secretStore(unbound: KubeClient, name: string, namespace: string): CertificateStore {
  return async (signal) => {
    const client = unbound.with({ signal });
    const secret = await client.get(Secrets, ref(name, namespace));
    return {
      material: materialOf((item) => Buffer.from(secret.data?.[item] ?? '', 'base64').toString()),
      async replace(material) {
        const items = Object.fromEntries(ITEMS.map((item) => [item, Buffer.from(material[item]).toString('base64')]));
        try {
          await client.update(Secrets, { ...secret, data: { ...secret.data, ...items } });
          return true;
        } catch (error) {
          if (isConflict(error)) return false;
          throw error;
        }
      },
    };
  };
}
