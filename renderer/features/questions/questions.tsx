import type { ReactNode } from 'react';

export function Questions(): ReactNode {
  return null;
}
