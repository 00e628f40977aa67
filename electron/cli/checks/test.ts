import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { PatchbayError } from '../../../shared/errors.ts';
import { formatMs } from '../../../shared/format.ts';
import { hasPassed } from '../../../shared/saved/saved-call.ts';
import { fileError } from '../../core/config/text-file.ts';
import { configPath } from '../../core/paths.ts';
import { complaintsOf, junitReport, type TestResult } from '../../core/saved/junit.ts';
import { runSaved } from '../../core/saved/run-saved.ts';
import { SavedCalls } from '../../core/saved/saved-calls.ts';
import { EXIT_FAILED } from '../exit.ts';
import type { GlobalOptions } from '../options.ts';
import { print, printJson } from '../output.ts';
import { withPool } from '../session.ts';

function describe(result: TestResult): string {
  const { name, ms } = result.verdict;
  const complaints = complaintsOf(result).map((complaint) => complaint.replace(/^/gm, '    '));
  return [`${complaints.length > 0 ? '✗' : '✓'} ${name} (${formatMs(ms)})`, ...complaints].join('\n');
}

async function writeReport(path: string, report: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, report);
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/** Calls run one after another in the file's order, so that one may depend on an earlier one. */
export async function runTests(file: string | undefined, options: GlobalOptions & { junit?: string }): Promise<void> {
  const saved = file ? new SavedCalls(resolve(file)) : SavedCalls.beside(configPath(options.config));
  const entries = await saved.read();
  if (!entries?.length) {
    const why = entries ? 'has no calls' : 'does not exist';
    throw new PatchbayError('usage', `${saved.path} ${why}. Save a call in the app, or name another file.`);
  }
  const results: TestResult[] = [];
  await withPool(options, async (pool, signal) => {
    for (const entry of entries) {
      const result = { entry, verdict: await runSaved(pool, entry, signal) };
      results.push(result);
      if (!options.json) print(describe(result));
    }
  });
  const failed = results.filter(({ verdict }) => !hasPassed(verdict)).length;
  if (failed > 0) process.exitCode = EXIT_FAILED;
  if (options.json) {
    printJson(
      results.map((result) => {
        const { name, ms } = result.verdict;
        return { name, ok: hasPassed(result.verdict), ms, failures: complaintsOf(result) };
      }),
    );
  } else print(`\n${results.length - failed} passed, ${failed} failed`);
  if (options.junit) await writeReport(options.junit, junitReport(basename(saved.path), results));
}
