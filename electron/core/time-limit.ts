import { runInNewContext } from 'node:vm';

/** Runs work that may never end, such as someone's regular expression. `undefined` if it was stopped. */
export function withTimeLimit<Result>(ms: number, work: () => Result): Result | undefined {
  try {
    return runInNewContext('work()', { work }, { timeout: ms }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
