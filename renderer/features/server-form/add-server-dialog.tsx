import type { ReactNode } from 'react';

export function AddServerDialog(_props: { onClose: () => void }): ReactNode {
  return null;
}
