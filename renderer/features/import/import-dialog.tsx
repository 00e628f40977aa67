import type { ReactNode } from 'react';

export function ImportDialog(_props: { path?: string; onClose: () => void }): ReactNode {
  return null;
}
