import type { ReactNode } from 'react';
import type { Failure } from '../../../shared/errors.ts';
import { Notice } from '../../components/states.tsx';

export function Diagnosis({ failure }: { server: string; failure: Failure }): ReactNode {
  return (
    <Notice tone="bad" className="m-4">
      {failure.message}
    </Notice>
  );
}
