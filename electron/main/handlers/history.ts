import type { Handlers } from '../../../shared/ipc/contract.ts';
import { toBody } from '../../core/documents/bodies.ts';
import { currentSession } from '../session.ts';
import { announceChange, inWorkspace, reader } from '../traffic-reader.ts';

export const handlers: Handlers<'history'> = {
  async search({ limit, ...filter }) {
    await currentSession().recorder.flush();
    return reader.call('searchHistory', inWorkspace(filter), limit);
  },

  async entry({ id }) {
    const { replyText, ...entry } = await reader.call('historyEntry', id);
    return { ...entry, reply: replyText && toBody(replyText) };
  },

  delete: ({ id }) => reader.call('deleteCall', id).then(announceChange),
  clear: () => reader.call('clearHistory', currentSession().workspace.path).then(announceChange),
};
