import type { ReactNode } from 'react';

export function Workbench(_props: { server: string; tab: 'tools' | 'resources' | 'prompts' }): ReactNode {
  return null;
}
