import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type ServerTab = 'overview' | 'tools' | 'resources' | 'prompts' | 'compatibility' | 'settings';

export type Screen = { kind: 'server'; name: string } | { kind: 'agents' | 'saved' | 'history' };

export type OpenDialog =
  | { kind: 'add-server' }
  | { kind: 'export'; servers?: string[] }
  | { kind: 'import'; path?: string }
  | { kind: 'palette' };

interface Navigation {
  /** Unset until the user picks one; the first server then stands in. */
  screen?: Screen;
  tab: ServerTab;
  trafficOpen: boolean;
  dialog?: OpenDialog;
}

export const useNavigation = create<Navigation>()(
  persist((): Navigation => ({ tab: 'tools', trafficOpen: true }), {
    name: 'navigation',
    version: 1,
    partialize: ({ screen, tab, trafficOpen }) => ({ screen, tab, trafficOpen }),
  }),
);

export function show(screen: Screen): void {
  useNavigation.setState({ screen });
}

export function showServer(name: string, tab?: ServerTab): void {
  useNavigation.setState({ screen: { kind: 'server', name }, ...(tab && { tab }) });
}

export function toggleTraffic(): void {
  useNavigation.setState(({ trafficOpen }) => ({ trafficOpen: !trafficOpen }));
}

export function openDialog(dialog: OpenDialog): void {
  useNavigation.setState({ dialog });
}

export function closeDialog(): void {
  useNavigation.setState({ dialog: undefined });
}
