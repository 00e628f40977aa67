import { median, type Row } from './case.ts';

/** One row from the same row of every run. */
export function medianRows(runs: Row[][]): Row[] {
  return runs[0]!.map((row, index) => {
    const samples = runs.map((rows) => rows[index]!);
    const references = samples.flatMap(({ beside }) => beside?.[1] ?? []);
    return {
      ...row,
      ours: median(samples.map(({ ours }) => ours)),
      beside: row.beside && [row.beside[0], references.length > 0 ? median(references) : undefined],
    };
  });
}

/** `isMet` is absent when there is no goal, or nothing to compare with. */
export function judge({ ours, beside, goal, unit = 'ms' }: Row): { goal: string; ratio?: string; isMet?: boolean } {
  const reference = beside?.[1];
  if (goal && 'atMost' in goal) return { goal: `at most ${amount(goal.atMost, unit)}`, isMet: ours <= goal.atMost };
  if (goal && 'atLeast' in goal) return { goal: `at least ${amount(goal.atLeast, unit)}`, isMet: ours >= goal.atLeast };
  if (goal && 'better' in goal) {
    const wanted = `${goal.better}× better`;
    if (reference === undefined) return { goal: wanted };
    return { goal: wanted, ratio: `${figure(reference / ours)}× better`, isMet: reference / ours >= goal.better };
  }
  const wanted = goal ? `within ${goal.within}×` : '';
  if (reference === undefined) return { goal: wanted };
  return { goal: wanted, ratio: `${figure(ours / reference)}×`, isMet: goal && ours / reference <= goal.within };
}

function figure(value: number) {
  return value.toLocaleString('en-US', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

function amount(value: number, unit: string) {
  return `${figure(value)} ${unit}`;
}

export const HEADER = ['case', 'patchbay', 'beside', 'ratio', 'goal', 'verdict'];

export function cellsOf(row: Row) {
  const { name, ours, beside, unit = 'ms' } = row;
  const { goal, ratio = '', isMet } = judge(row);
  const reference = beside && `${beside[0]}: ${beside[1] === undefined ? 'not run' : amount(beside[1], unit)}`;
  const verdict = isMet ? 'met' : 'MISSED';
  return [name, amount(ours, unit), reference ?? '', ratio, goal, isMet === undefined ? '' : verdict];
}
