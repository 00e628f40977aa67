import { PatchbayError } from '../errors.ts';
import { parseVerbatim } from '../json/exact.ts';

/** What a saved call expects of its result. For `equals`, `expected` is JSON text, so that every digit survives. */
export type Check =
  | { kind: 'no-error' }
  | { kind: 'matches-schema' }
  | { kind: 'equals' | 'contains' | 'matches'; path: string; expected: string };

export const PATH_CHECKS = ['equals', 'contains', 'matches'] as const;

export function describeCheck(check: Check): string {
  if (check.kind === 'no-error') return 'No error';
  if (check.kind === 'matches-schema') return 'Matches the output schema';
  return `${check.path} ${check.kind} ${check.kind === 'equals' ? check.expected : JSON.stringify(check.expected)}`;
}

/** The value that an `equals` check expects. */
export function parseExpected(json: string): unknown {
  try {
    return parseVerbatim(json);
  } catch {
    throw new PatchbayError('usage', `"equals" takes JSON, so put text in quotes: ${JSON.stringify(json)}`);
  }
}
