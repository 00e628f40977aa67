import { toFailure } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { wireTextOf } from '../../core/client/wire-text.ts';
import { toBody } from '../../core/documents/bodies.ts';
import { restoreRequest, sendRaw } from '../../core/traffic/replay.ts';
import { chooseSavePath } from '../dialogs.ts';
import { currentSession } from '../session.ts';
import { inWorkspace, reader } from '../traffic-reader.ts';

export const handlers: Handlers<'traffic'> = {
  page: ({ filter, start, count }) => reader.call('trafficPage', inWorkspace(filter), start, count),

  async detail({ id }) {
    const { row, text, reply } = await reader.call('trafficDetail', id);
    return { row, text: text && toBody(text), reply: reply && toBody(reply) };
  },

  async export(filter) {
    const filters = [{ name: 'JSON Lines', extensions: ['jsonl'] }];
    const path = await chooseSavePath({ title: 'Export traffic', defaultPath: 'traffic.jsonl', filters });
    return path === undefined ? undefined : reader.call('exportTraffic', inWorkspace(filter), path);
  },

  async clear(scope) {
    await currentSession().recorder.flush();
    await reader.call('clearTraffic', inWorkspace(scope));
  },

  restore: async ({ from, id, given }) =>
    restoreRequest(await reader.call('recorded', from, id), currentSession(), new Map(given)),

  async send(request) {
    const start = performance.now();
    try {
      const result = await sendRaw(currentSession().pool, request);
      return { ms: performance.now() - start, body: toBody(wireTextOf(result)) };
    } catch (error) {
      return { ms: performance.now() - start, failure: toFailure(error) };
    }
  },

  async status() {
    const { workspace, recorder } = currentSession();
    return { ...(await reader.call('status', workspace.path)), problem: recorder.problem };
  },

  setLimit: ({ bytes }) => reader.call('setLimit', bytes),
  dismissNotice: () => reader.call('dismissNotice'),
};
