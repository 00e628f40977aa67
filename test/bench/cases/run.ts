/** From Run to the result, at the sizes that the Inspector can show. */
import type { Measure } from '../case.ts';
import { inBoth } from '../window/both.ts';
import { timeEcho } from '../window/subject.ts';

export const measure: Measure = async (sandbox) => {
  const echo = await inBoth(sandbox, 20, async (subject) => {
    await subject.connect();
    return timeEcho(subject);
  });
  const json = await inBoth(sandbox, 20, async (subject) => {
    await subject.connect();
    await subject.open('blob', { bytes: 100_000 });
    return (await subject.run('BLOB_START')).ms;
  });
  return [
    { name: 'Run to result, echo', ours: echo.ours, beside: ['Inspector', echo.peer], goal: { better: 2.5 } },
    { name: 'Run to result, 100 kB of JSON', ours: json.ours, beside: ['Inspector', json.peer], goal: { better: 50 } },
  ];
};
