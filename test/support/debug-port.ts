import type { ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { chromium } from '@playwright/test';

/** Makes an app listen on a free loopback port. Unlike Playwright's own launcher, this needs no Node inspector. */
export const DEBUG_PORT = '--remote-debugging-port=0';

/** The window of an app that was started with `DEBUG_PORT` and a piped stderr. */
export async function attach(app: ChildProcess) {
  const lines: string[] = [];
  const address = await new Promise<string>((resolve, reject) => {
    app.once('close', (code) => reject(new Error(`The app exited with ${code}:\n${lines.join('\n')}`)));
    createInterface({ input: app.stderr! }).on('line', (line) => {
      lines.push(line);
      const found = /^DevTools listening on (\S+)/.exec(line)?.[1];
      if (found) resolve(found);
    });
  });
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  return context!.pages()[0] ?? context!.waitForEvent('page');
}
