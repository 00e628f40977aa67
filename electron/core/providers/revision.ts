/** Remembers which result a changed one came from, so that its untouched parts can still be relayed as they arrived. */

const originals = new WeakMap<object, object>();

export function revise<Result extends object>(result: Result, changes: Partial<Result>): Result {
  const revised = { ...result, ...changes };
  originals.set(revised, originalOf(result));
  return revised;
}

export function originalOf<Result extends object>(result: Result): Result {
  return (originals.get(result) as Result | undefined) ?? result;
}
