import type { ReactNode } from 'react';

export function ServerSettings(_props: { server: string }): ReactNode {
  return null;
}
