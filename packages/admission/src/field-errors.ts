import type { ObjectRef, Resource } from '@yurt/kube';
import { Refusal } from './webhook.ts';

/** What is wrong with one field. It travels as a cause, which kubectl prints as `FIELD: MESSAGE`. */
export interface FieldError {
  /** Such as `spec.type`. */
  readonly field: string;
  readonly reason: 'FieldValueInvalid' | 'FieldValueForbidden' | 'FieldValueNotSupported' | 'FieldValueRequired';
  readonly message: string;
}

/** The 422 with which the API server would refuse these fields. */
export function invalid({ kind }: Resource, { metadata }: ObjectRef, errors: readonly FieldError[]): Refusal {
  const message = `${kind} ${JSON.stringify(metadata.name)} is invalid: ${listed(errors)}`;
  return new Refusal(422, 'Invalid', message, errors);
}

/** A 403. Clients show no causes for it, so the message names the fields. */
export function forbidden({ kind }: Resource, { metadata }: ObjectRef, errors: readonly FieldError[]): Refusal {
  return new Refusal(403, 'Forbidden', `${kind} ${JSON.stringify(metadata.name)}: ${listed(errors)}`, errors);
}

function listed(errors: readonly FieldError[]): string {
  return errors.map(({ field, message }) => `${field}: ${message}`).join('; ');
}
