import { useEffect, useState } from 'react';
import type { Verdict } from '../../../shared/agents/exchange.ts';
import { toFailure } from '../../../shared/errors.ts';
import { invoke, useIpcEvent } from '../../ipc.ts';
import type { Choices } from './queries.ts';

export interface Verification {
  /** By the id of an item. */
  verdicts: Record<string, Verdict | 'running' | undefined>;
  isRunning: boolean;
  /** Whether it ran to its end, and nothing failed. */
  run(choices: Choices, onlyChanges: boolean): Promise<boolean>;
  cancel(): void;
  /** For an entry that is no longer the one that was tried. */
  forget(id: string): void;
}

const cancel = (): void => void invoke('agents.cancelVerify');

export function useVerification(): Verification {
  const [verdicts, setVerdicts] = useState<Verification['verdicts']>({});
  const [isRunning, setRunning] = useState(false);
  useIpcEvent('agents.verdict', ({ id, verdict }) => setVerdicts((known) => ({ ...known, [id]: verdict })));
  useIpcEvent('servers.workspaceChanged', () => setVerdicts({}));
  useEffect(() => cancel, []);
  const run = async (choices: Choices, onlyChanges: boolean): Promise<boolean> => {
    setRunning(true);
    try {
      return await invoke('agents.verify', { choices, onlyChanges });
    } catch (error) {
      setVerdicts((known) => Object.fromEntries(Object.entries(known).filter(([, verdict]) => verdict !== 'running')));
      if (toFailure(error).code === 'cancelled') return false;
      throw error;
    } finally {
      setRunning(false);
    }
  };
  return { verdicts, isRunning, run, cancel, forget: (id) => setVerdicts((known) => ({ ...known, [id]: undefined })) };
}
