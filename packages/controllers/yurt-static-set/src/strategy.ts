import type { YurtStaticSet } from '@yurt/apis';

export function isOta(set: YurtStaticSet): boolean {
  return set.spec?.upgradeStrategy?.type?.toLowerCase() === 'ota';
}

/** How many nodes one round updates. The set must be free of problems. */
export function roundSizeOf(set: YurtStaticSet, totalNumber: number): number {
  const amount = set.spec?.upgradeStrategy?.maxUnavailable ?? '10%';
  return typeof amount === 'number' ? amount : Math.ceil((Number.parseInt(amount, 10) * totalNumber) / 100);
}
