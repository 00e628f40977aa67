/** Everything that the palette can go to or do. */
import { useQueries } from '@tanstack/react-query';
import { useCallback } from 'react';
import { LIST_KINDS, type Listing, type ListKind } from '../../../shared/mcp/types.ts';
import type { ItemSummary } from '../../../shared/pool/item-summary.ts';
import { COMMANDS } from '../../commands.ts';
import { showServer, showToolset } from '../../navigation.ts';
import { MOD } from '../../platform.ts';
import { connect, disconnect } from '../server/actions.ts';
import { listingQuery, type Server, useServers } from '../server/queries.ts';
import { exportToolset, newToolset, toolsetActions } from '../toolsets/actions.ts';
import { useToolsetNames } from '../toolsets/queries.ts';
import { select } from '../workbench/selection.ts';

export interface Target {
  label: string;
  /** Shown at the right, and searched. */
  detail: string;
  /** Searched too. */
  description?: string;
  run: () => void;
}

const KINDS = {
  tools: { noun: 'tool', tab: 'tools' },
  resources: { noun: 'resource', tab: 'resources' },
  resourceTemplates: { noun: 'template', tab: 'resources' },
  prompts: { noun: 'prompt', tab: 'prompts' },
} as const;

const COMMAND_TARGETS = Object.values(COMMANDS)
  .filter((command) => command !== COMMANDS.palette)
  .map(({ label, key, run }): Target => ({ label, detail: key ? `${MOD} ${key.toUpperCase()}` : '', run }));

function serverTargets({ name, config, state }: Server): Target[] {
  const isUp = state.status === 'connected' || state.status === 'connecting';
  const start = (): void => {
    showServer(name);
    connect(name);
  };
  return [
    { label: name, detail: 'server', run: () => showServer(name) },
    ...(config && !config.disabled
      ? [{ label: `${isUp ? 'Restart' : 'Connect'} ${name}`, detail: '', run: start }]
      : []),
    ...(isUp ? [{ label: `Disconnect ${name}`, detail: '', run: () => disconnect(name) }] : []),
    { label: `Edit ${name}`, detail: '', run: () => showServer(name, 'settings') },
  ];
}

function toolsetTargets(name: string): Target[] {
  const actions = [{ label: 'Export…', onSelect: () => exportToolset(name) }, ...toolsetActions(name)];
  return [
    { label: name, detail: 'toolset', run: () => showToolset(name) },
    ...actions.map(({ label, onSelect }) => ({
      label: label.replace(/\w+/, (verb) => `${verb} ${name}`),
      detail: 'toolset',
      run: onSelect,
    })),
  ];
}

function itemTargets(server: string, kind: ListKind, items: ItemSummary[]): Target[] {
  const { noun, tab } = KINDS[kind];
  return items.map(({ id, name, description }) => ({
    label: name,
    detail: `${noun} · ${server}`,
    description: id === name ? description : `${id} ${description}`,
    run() {
      select(server, tab, { kind, id });
      showServer(server, tab);
    },
  }));
}

export function useTargets(): Target[] {
  const servers = useServers();
  const toolsets = useToolsetNames();
  const combine = useCallback(
    (results: { data?: Listing<ItemSummary> }[]) => [
      ...listsOf(servers).flatMap(({ name, kind }, index) =>
        itemTargets(name, kind, results[index]?.data?.items ?? []),
      ),
      ...COMMAND_TARGETS,
      { label: 'New toolset…', detail: '', run: newToolset },
      ...servers.flatMap(serverTargets),
      ...toolsets.flatMap(toolsetTargets),
    ],
    [servers, toolsets],
  );
  return useQueries({ queries: listsOf(servers).map(({ name, kind }) => listingQuery(name, kind)), combine });
}

function listsOf(servers: Server[]): { name: string; kind: ListKind }[] {
  const connected = servers.filter(({ state }) => state.status === 'connected');
  return LIST_KINDS.flatMap((kind) => connected.map(({ name }) => ({ name, kind })));
}
