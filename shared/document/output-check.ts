import type { JsonPath } from '../json/value.ts';

/** How a result compares with its tool's `outputSchema`: the first of `count` problems, or why there is no verdict. */
export type OutputCheck = { problems: { path: JsonPath; message: string }[]; count: number } | { unchecked: string };
