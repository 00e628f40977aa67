import type { Handlers } from '../../../shared/ipc/contract.ts';
import { stringifyJson } from '../../../shared/json/exact.ts';
import { idOf, summarize } from '../../../shared/pool/item-summary.ts';
import { currentSession } from '../session.ts';

/** A failure to connect reaches the window as the server's state. */
const shownAsState = (): void => {};

export const handlers: Handlers<'servers'> = {
  workspace: () => currentSession().workspace.snapshot,
  states: () => currentSession().pool.states(),
  connect: ({ server }) => currentSession().pool.restart(server).then(shownAsState, shownAsState),
  disconnect: ({ server }) => currentSession().pool.disconnect(server),

  connectAll() {
    const { workspace, pool } = currentSession();
    for (const { name, config } of workspace.snapshot.servers) {
      if (config && !config.disabled) pool.connect(name).catch(shownAsState);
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

  setLogLevel: async ({ server, level }) => (await currentSession().pool.connect(server)).setLogLevel(level),

  async listing({ server, kind }) {
    const listing = await currentSession().pool.list(server, kind);
    return stringifyJson({ ...listing, items: listing.items.map((item) => summarize(kind, item)) });
  },

  relist: ({ server, kind }) => currentSession().pool.relist(server, kind),

  async item({ server, kind, id }) {
    const { items } = await currentSession().pool.list(server, kind);
    const item = items.find((candidate) => idOf(kind, candidate) === id);
    return item ? stringifyJson(item) : null;
  },
};
