import type { Handlers } from '../../../shared/ipc/contract.ts';
import { stringifyJson } from '../../../shared/json/exact.ts';
import { idOf, summarize } from '../../../shared/pool/item-summary.ts';
import { currentSession, logLevelOf, reconnect, shownList } from '../session.ts';

export const handlers: Handlers<'servers'> = {
  workspace: () => currentSession().workspace.snapshot,
  states: () => currentSession().pool.states(),
  connect: ({ server }) => reconnect(server),
  disconnect: ({ server }) => currentSession().pool.disconnect(server),

  connectAll() {
    const { workspace, pool } = currentSession();
    for (const { name, config } of workspace.snapshot.servers) {
      const isIdle = ['disconnected', 'failed'].includes(pool.state(name).status);
      if (config && !config.disabled && isIdle) void reconnect(name);
    }
  },

  async disconnectAll() {
    const { pool } = currentSession();
    await Promise.all(pool.states().map(([server]) => pool.disconnect(server)));
  },

  async ping({ server }) {
    const client = await currentSession().pool.connect(server);
    return client.ping();
  },

  logLevel: ({ server }) => logLevelOf(server),

  async setLogLevel({ server, level }) {
    const { pool, logLevels } = currentSession();
    await (await pool.connect(server)).setLogLevel(level);
    logLevels.set(server, level);
  },

  async listing({ server, kind }) {
    const listing = await shownList(server, kind);
    return stringifyJson({ ...listing, items: listing.items.map((item) => summarize(kind, item)) });
  },

  relist: ({ server, kind }) => currentSession().pool.relist(server, kind),

  async item({ server, kind, id }) {
    const { items } = await shownList(server, kind);
    const item = items.find((candidate) => idOf(kind, candidate) === id);
    return item ? stringifyJson(item) : null;
  },
};
