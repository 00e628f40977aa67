/** `npm run conformance [-- SCENARIO…]`: the client scenarios of both revisions, through `MCPClient`. */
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
  console.log(`${revision}: ${passes} of ${scenarios.length} passed\n`);
}
