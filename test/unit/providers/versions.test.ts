import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareVersions, VersionFilter, VersionSpec } from '../../../electron/index.ts';
import { answerOf, toolNames, withTools } from './catalog.ts';

const ASCENDING = [
  undefined,
  '1.0.dev1',
  '1.0a1',
  '1.0.0-rc.1',
  '1.0',
  '1.0.post1',
  '1.9',
  'v1.10',
  '2.0',
  '2025-01-15',
  'beta',
];

test('orders unversioned, then PEP 440, then other text', () => {
  for (const [i, a] of ASCENDING.entries()) {
    for (const [j, b] of ASCENDING.entries())
      expect(Math.sign(compareVersions(a, b)), `${a} ${b}`).toBe(Math.sign(i - j));
  }
  expect(compareVersions('v1', '1.0.0')).toBe(0);
});

test('a spec includes gte, excludes lt, and lets eq override both', () => {
  const range = new VersionSpec({ gte: '1', lt: '2' });
  expect(['0.9', '1.0', '1.9', '2.0', undefined].map((version) => range.matches(version))).toEqual([
    false,
    true,
    true,
    false,
    true,
  ]);
  expect(new VersionSpec({ eq: '3', lt: '2' }).matches('3.0')).toBe(true);
  expect(new VersionSpec({ eq: '3', matchUnversioned: false }).matches(undefined)).toBe(false);
});

test('an intersection matches exactly what both specs match', () => {
  const version = fc.constantFrom(...ASCENDING);
  const spec = fc
    .record({ gte: version, lt: version, eq: version, matchUnversioned: fc.boolean() }, { requiredKeys: [] })
    .map((bounds) => new VersionSpec(bounds));
  fc.assert(
    fc.property(
      spec,
      spec,
      version,
      (a, b, tried) => a.intersect(b).matches(tried) === (a.matches(tried) && b.matches(tried)),
    ),
    { numRuns: 2000 },
  );
});

test('the highest version runs, unless another is asked for or it is hidden', async () => {
  const provider = withTools('p', 'sum@1.9', 'sum@1.10', 'sum@1.2');
  expect(await answerOf(provider, 'sum')).toBe('p:sum@1.10');
  expect(await answerOf(provider, 'sum', {}, { version: new VersionSpec({ lt: '1.5' }) })).toBe('p:sum@1.2');
  provider.disable({ keys: ['tool:sum@1.10'] });
  expect(await answerOf(provider, 'sum')).toBe('p:sum@1.9');
  expect(await provider.getTool('sum', new VersionSpec({ eq: '1.10' }))).toBeUndefined();
});

test('what a VersionFilter leaves out cannot be called', async () => {
  const provider = withTools('p', 'sum@1', 'sum@2', 'plain');
  provider.addTransform(new VersionFilter({ lt: '2', includeUnversioned: false }));
  expect(await toolNames(provider)).toEqual(['sum@1']);
  expect(await provider.getTool('plain')).toBeUndefined();
  expect(await provider.getTool('sum', new VersionSpec({ eq: '2' }))).toBeUndefined();
  expect(() => new VersionFilter({})).toThrow('needs');
});
