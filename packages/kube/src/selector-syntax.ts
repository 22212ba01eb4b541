import type { LabelSelector } from './kinds.ts';
import { labelValueProblem, qualifiedNameProblem } from './validation.ts';

type Requirement = NonNullable<LabelSelector['matchExpressions']>[number];

const MAX_LENGTH = 4096;

/** Reads a selector as kubectl takes it. Throws a `RangeError` that names the part which is wrong. */
export function parseSelector(text: string): LabelSelector {
  if (text.length > MAX_LENGTH) throw new RangeError(`a selector may have at most ${MAX_LENGTH} characters`);
  // The commas inside a list of values do not end a requirement.
  return { matchExpressions: text.trim() ? text.split(/,(?![^()]*\))/).map(parseRequirement) : [] };
}

function parseRequirement(part: string): Requirement {
  const text = part.trim();
  const requirement = requirementOf(text);
  const { key, values = [] } = requirement;
  if (qualifiedNameProblem(key) || values.some(labelValueProblem)) {
    throw new RangeError(`${JSON.stringify(text.slice(0, 64))} is not a label requirement`);
  }
  return requirement;
}

function requirementOf(text: string): Requirement {
  const [, subject, word, list] = /^(\S+)\s+(in|notin)\s*\(([^()]*)\)$/i.exec(text) ?? [];
  if (subject && list !== undefined) {
    const values = list.split(',').map((value) => value.trim());
    return { key: subject, operator: word?.toLowerCase() === 'in' ? 'In' : 'NotIn', values };
  }
  const [, key, sign, value = ''] = /^([^!=]+)(!=|==?)(.*)$/.exec(text) ?? [];
  if (key) return { key: key.trim(), operator: sign === '!=' ? 'NotIn' : 'In', values: [value.trim()] };
  return text.startsWith('!')
    ? { key: text.slice(1).trim(), operator: 'DoesNotExist' }
    : { key: text, operator: 'Exists' };
}
