/** `npm run conformance [-- SCENARIO…]`: both revisions' scenarios for both roles, or the named ones for the client. */
import { runServerScenarios } from './server.ts';
import { REVISIONS, runSuite, scenariosOf } from './suite.ts';

const DRIVER = 'node --import tsx test/conformance/client-driver.ts';

const chosen = process.argv.slice(2);

for (const revision of REVISIONS) {
  const required = scenariosOf('client', revision);
  const scenarios = required.filter((scenario) => chosen.length === 0 || chosen.includes(scenario));
  let passes = 0;
  for (const scenario of scenarios) {
    const { passed, output } = await runSuite(
      'client',
      '--command',
      DRIVER,
      '--scenario',
      scenario,
      '--spec-version',
      revision,
    );
    console.log(`${passed ? 'pass' : 'FAIL'}  ${revision}  ${scenario}`);
    if (!passed || chosen.length > 0) console.log(output);
    if (passed) passes++;
    else process.exitCode = 1;
  }
  console.log(`${revision}: ${passes} of ${scenarios.length} client scenarios passed\n`);
  if (chosen.length === 0 && !(await runServerScenarios(revision))) process.exitCode = 1;
}
