/** The server scenarios of both revisions, against the gateway in front of a fixture. */
import { join } from 'node:path';
import { startHttpGateway } from '../support/gateway.ts';
import { createSandbox, ROOT } from '../support/sandbox.ts';
import { runSuite, scenariosOf } from './suite.ts';

const FIXTURE = {
  command: process.execPath,
  args: ['--import', 'tsx', join(import.meta.dirname, 'server-fixture.ts')],
  cwd: ROOT,
};

/** Prints a line for each required scenario, and returns whether all passed. */
export async function runServerScenarios(revision: string) {
  const sandbox = createSandbox();
  // Left to negotiation, a fixture that is slow to start is spoken to as legacy, which has no named questions.
  const fixture = { ...FIXTURE, protocol: revision < '2026' ? 'legacy' : 'modern' };
  sandbox.writeServers({ fixture }, { toolsets: { suite: { servers: { fixture: { namespace: '' } } } } });
  const gateway = await startHttpGateway(sandbox, '--toolset', 'suite', '--no-token');
  try {
    const { passed, output } = await runSuite('server', '--url', gateway.url, '--requirements', revision);
    const required = scenariosOf('server', revision);
    const passes = required.filter((scenario) => output.includes(`✓ ${scenario}:`));
    for (const scenario of required)
      console.log(`${passes.includes(scenario) ? 'pass' : 'FAIL'}  ${revision}  ${scenario}`);
    if (!passed) console.log(output, gateway.stderr());
    console.log(`${revision}: ${passes.length} of ${required.length} server scenarios passed\n`);
    return passed && passes.length === required.length;
  } finally {
    await gateway.stop();
    await sandbox.dispose();
  }
}
