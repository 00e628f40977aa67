/** The workspace, its servers' states and their lists, kept fresh by events from main. */
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { ServerEntry } from '../../../shared/config/server-config.ts';
import type { WorkspaceSnapshot } from '../../../shared/config/workspace-snapshot.ts';
import { parseJson } from '../../../shared/json/exact.ts';
import type { ListItems, Listing, ListKind } from '../../../shared/mcp/types.ts';
import type { ItemSummary } from '../../../shared/pool/item-summary.ts';
import type { ServerState } from '../../../shared/pool/server-state.ts';
import { invoke, listen, queryClient, refresh, useIpcQuery } from '../../ipc.ts';

export type Server = ServerEntry & { state: ServerState };

const DISCONNECTED: ServerState = { status: 'disconnected' };

listen('servers.workspaceChanged', (snapshot) => queryClient.setQueryData(['servers.workspace', undefined], snapshot));

listen('servers.stateChanged', ({ server, state }) => {
  const key = ['servers.states', undefined];
  const states = queryClient.getQueryData<[string, ServerState][]>(key);
  if (states) queryClient.setQueryData(key, [...new Map(states).set(server, state)]);
  else refresh('servers.states');
  refresh('doctor.findings', { server });
  if (state.status !== 'connecting') return;
  for (const name of ['servers.listing', 'servers.item']) queryClient.removeQueries({ queryKey: [name, { server }] });
});

listen('servers.listChanged', (list) => {
  refresh('servers.listing', list);
  refresh('servers.item', list);
  refresh('compat.issues', { server: list.server });
});

listen('compat.toolsChanged', ({ server, changes }) =>
  queryClient.setQueryData(['compat.changes', { server }], changes),
);

/** Whether main has found the server's tools to differ from an earlier connection's. */
export function useToolsChanged(server: string): boolean {
  return Boolean(useIpcQuery('compat.changes', { server }, { enabled: false }).data);
}

export function useWorkspace(): WorkspaceSnapshot | undefined {
  return useIpcQuery('servers.workspace', undefined).data;
}

export function useServerState(server: string): ServerState {
  return useIpcQuery('servers.states', undefined).data?.find(([name]) => name === server)?.[1] ?? DISCONNECTED;
}

/** In the file's order. */
export function useServers(): Server[] {
  const entries = useWorkspace()?.servers;
  const states = useIpcQuery('servers.states', undefined).data;
  return useMemo(() => {
    const byName = new Map(states);
    return (entries ?? []).map((entry) => ({ ...entry, state: byName.get(entry.name) ?? DISCONNECTED }));
  }, [entries, states]);
}

export function listingQuery(
  server: string,
  kind: ListKind,
): { queryKey: unknown[]; queryFn: () => Promise<Listing<ItemSummary>>; structuralSharing: false } {
  return {
    queryKey: ['servers.listing', { server, kind }],
    queryFn: async () => parseJson(await invoke('servers.listing', { server, kind })) as Listing<ItemSummary>,
    structuralSharing: false,
  };
}

/** Asks only while the server is connected; after a crash, the last list stays. */
export function useListing(server: string, kind: ListKind): UseQueryResult<Listing<ItemSummary>> {
  return useQuery({ ...listingQuery(server, kind), enabled: useServerState(server).status === 'connected' });
}

/** One whole item, or null if it is not listed. While another loads, the last one stays, as `isPlaceholderData`. */
export function useItem<Kind extends ListKind>(
  server: string,
  kind: Kind,
  id: string,
): UseQueryResult<ListItems[Kind] | null> {
  return useQuery({
    queryKey: ['servers.item', { server, kind, id }],
    queryFn: async () =>
      parseJson((await invoke('servers.item', { server, kind, id })) ?? 'null') as ListItems[Kind] | null,
    enabled: useServerState(server).status === 'connected',
    placeholderData: keepPreviousData,
  });
}
