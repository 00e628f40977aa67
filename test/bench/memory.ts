import { readFileSync } from 'node:fs';
import type { ElectronApplication } from '@playwright/test';

/** The megabytes that all of an app's own processes hold: their PSS on Linux, their working set elsewhere. */
export async function megabytesOf(electron: ElectronApplication) {
  const metrics = await electron.evaluate(({ app }) => app.getAppMetrics());
  const kibibytes = metrics.map(({ pid, memory }) =>
    process.platform === 'linux'
      ? Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1])
      : memory.workingSetSize,
  );
  return kibibytes.reduce((sum, size) => sum + size) / 1024;
}
