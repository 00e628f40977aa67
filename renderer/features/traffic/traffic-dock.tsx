import type { ReactNode } from 'react';

export function TrafficDock(_props: { server: string }): ReactNode {
  return null;
}
