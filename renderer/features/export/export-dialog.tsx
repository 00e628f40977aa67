import type { ReactNode } from 'react';

export function ExportDialog(_props: { servers?: string[]; onClose: () => void }): ReactNode {
  return null;
}
