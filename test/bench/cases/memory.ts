/** The memory that is held after many calls. */
import type { Measure } from '../case.ts';
import { inBoth } from '../window/both.ts';
import { watchMemory } from '../window/memory.ts';
import { settle } from '../window/timing.ts';

export const measure: Measure = async (sandbox) => {
  const memory = watchMemory();
  const { ours, peer } = await inBoth(sandbox, 20, async (subject) => {
    await subject.connect();
    await subject.open('echo', { message: 'hello' });
    await subject.repeat(1000);
    await settle(3000);
    return memory();
  });
  return [{ name: 'Memory, after 1,000 calls', ours, unit: 'MB', beside: ['Inspector', peer], goal: { better: 2 } }];
};
