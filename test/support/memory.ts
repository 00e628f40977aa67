import { readFileSync } from 'node:fs';
import { type App, expect } from './app.ts';

function megabytes(pid: number, field: 'VmRSS' | 'VmHWM') {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}

/** Compares the peaks of the app's and its page's processes with what they hold now. Only Linux can tell. */
export async function memoryOf({ electron }: App) {
  const pids = await electron.evaluate(({ webContents }) => [
    process.pid,
    webContents.getAllWebContents()[0]!.getOSProcessId(),
  ]);
  const watched = process.platform === 'linux' ? pids.map((pid) => ({ pid, start: megabytes(pid, 'VmRSS') })) : [];
  return {
    expectGrowthBelow(limits: { mainMb: number; pageMb: number }) {
      const [main = 0, page = 0] = watched.map(({ pid, start }) => megabytes(pid, 'VmHWM') - start);
      expect(main, 'the growth of main').toBeLessThan(limits.mainMb);
      expect(page, 'the growth of the page').toBeLessThan(limits.pageMb);
    },
  };
}
