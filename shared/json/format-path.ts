import type { JsonPath } from './value.ts';

/** A path as JSONPath writes it: `$.issues[0]["created at"]`. */
export function formatPath(path: JsonPath): string {
  const steps = path.map((key) =>
    typeof key === 'string' && /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`,
  );
  return `$${steps.join('')}`;
}
