import type { FieldError } from '@yurt/admission';
import { TWEAKS_FIELD } from '../render/template.ts';
import type { Finding, Report } from './trials.ts';

const MAX_ERRORS = 20;
const MAX_MESSAGE_LENGTH = 1024;

export interface Verdict {
  readonly errors: readonly FieldError[];
  readonly warnings: readonly string[];
}

export function quotesServer({ template, entries }: Report): boolean {
  return [template, ...entries.values()].some(({ kind }) => kind === 'invalid' || kind === 'blocked');
}

/**
 * The API server spoke to the manager, and its words may tell of quotas, policies or what other webhooks put into the
 * workload. Unless `mayQuote`, only the names of the fields are passed on.
 */
export function verdictOf({ template, entries }: Report, entryCount: number, mayQuote: boolean): Verdict {
  const errorsOf = (finding: Finding): readonly FieldError[] => {
    if (finding.kind === 'unbuildable') return finding.errors;
    if (finding.kind !== 'invalid') return [];
    return finding.errors.map((error) => {
      const bare = error.reason === 'FieldValueRequired' ? 'is required' : 'is not valid';
      return { ...error, message: mayQuote ? oneLine(error.message) : bare };
    });
  };
  const warnings: string[] = [];
  const ofTemplate = errorsOf(template);
  const ofEntries = [...entries]
    .toSorted(([a], [b]) => a - b)
    .flatMap(([index, finding]) =>
      errorsOf(finding).map((error) => ({ ...error, message: `${error.message} (with ${TWEAKS_FIELD}[${index}])` })),
    );
  // Tweaks may complete a template, but only if one was seen to.
  const isCompleted = [...entries.values()].some((finding) => errorsOf(finding).length === 0);
  const errors = isCompleted || ofTemplate.length === 0 ? ofEntries : ofTemplate;
  for (const { field, message } of isCompleted ? ofTemplate : []) {
    warnings.push(`a pool that no tweak matches gets no workload: ${field}: ${message}`);
  }

  const blocked = [template, ...entries.values()].find((finding) => finding.kind === 'blocked');
  if (blocked) {
    const cause = mayQuote ? `: ${oneLine(blocked.detail)}` : '';
    warnings.push(`the workload may not be fully checked, as the cluster would not create it now${cause}`);
  }
  if (entries.size < entryCount) {
    warnings.push(
      `${entryCount - entries.size} of the ${entryCount} entries of ${TWEAKS_FIELD} were not fully checked`,
    );
  }
  return { errors: errors.slice(0, MAX_ERRORS), warnings };
}

function oneLine(text: string): string {
  return text.slice(0, MAX_MESSAGE_LENGTH).replaceAll(/\s+/g, ' ');
}
