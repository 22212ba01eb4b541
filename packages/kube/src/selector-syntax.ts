import type { LabelSelector } from './kinds.ts';
import { labelValueProblem, qualifiedNameProblem } from './validation.ts';

type Requirement = NonNullable<LabelSelector['matchExpressions']>[number];

const MAX_LENGTH = 4096;

/** Reads a selector as kubectl takes it, but for `<` and `>`. Throws a `RangeError` that names the part which is wrong. */
export function parseSelector(text: string): LabelSelector {
  if (text.length > MAX_LENGTH) throw new RangeError(`a selector may have at most ${MAX_LENGTH} characters`);
  return { matchExpressions: text.trim() ? splitRequirements(text).map(parseRequirement) : [] };
}

/** The commas inside a list of values do not end a requirement. */
function splitRequirements(text: string): string[] {
  const parts: string[] = [];
  let [start, isInList] = [0, false];
  for (const { 0: mark, index } of text.matchAll(/[(),]/g)) {
    if (mark !== ',') isInList = mark === '(';
    if (mark !== ',' || isInList) continue;
    parts.push(text.slice(start, index));
    start = index + 1;
  }
  return [...parts, text.slice(start)];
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
  const [, key, sign, value = ''] = /^([^!=]+)(!=|==?)(.*)$/s.exec(text) ?? [];
  if (key) return { key: key.trim(), operator: sign === '!=' ? 'NotIn' : 'In', values: [value.trim()] };
  return text.startsWith('!')
    ? { key: text.slice(1).trim(), operator: 'DoesNotExist' }
    : { key: text, operator: 'Exists' };
}
