import { isRecord, parseJson, type StringMap, type Taint } from '@yurt/kube';
import { PREVIOUS_ATTRIBUTES_ANNOTATION } from './names.ts';

/** What a pool gives its members. */
export interface PoolAttributes {
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
  readonly taints?: readonly Taint[];
}

const NONE: PoolAttributes = {};

/** What a node's annotations say that it last got from a pool. Undefined if the record cannot be read. */
export function recordedAttributes(nodeAnnotations: StringMap | undefined): PoolAttributes | undefined {
  const text = nodeAnnotations?.[PREVIOUS_ATTRIBUTES_ANNOTATION];
  if (text === undefined) return NONE;
  const record = parseJson(text);
  if (!isRecord(record)) return undefined;
  const { labels = {}, annotations = {}, taints = [] } = record;
  const isValid = isStringMap(labels) && isStringMap(annotations) && Array.isArray(taints) && taints.every(isTaint);
  return isValid ? (record as PoolAttributes) : undefined;
}

function isStringMap(value: unknown): value is StringMap {
  return isRecord(value) && Object.values(value).every((entry) => typeof entry === 'string');
}

function isTaint(value: unknown): boolean {
  return isStringMap(value) && value.key !== undefined && value.effect !== undefined;
}
