import type { ReactNode } from 'react';

export function SavedScreen(): ReactNode {
  return null;
}
