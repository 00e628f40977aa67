import type { Finding } from '../../../shared/doctor/finding.ts';
import { PatchbayError } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { examine } from '../../core/doctor/examine.ts';
import { applyRepair } from '../../core/doctor/repair.ts';
import { runtimeOf } from '../../core/doctor/runtime.ts';
import { chooseFile } from '../dialogs.ts';
import { currentSession, reconnect } from '../session.ts';

const CERTIFICATES = {
  title: 'Choose a CA certificate',
  filters: [{ name: 'PEM', extensions: ['pem', 'crt', 'cer'] }],
};

async function findings({ server }: { server: string }): Promise<Finding[]> {
  const { pool } = currentSession();
  return ['connected', 'failed'].includes(pool.state(server).status) ? examine(pool, server) : [];
}

export const handlers: Handlers<'doctor'> = {
  findings,

  async repair({ server, code, index, value }) {
    const repair = (await findings({ server })).find((finding) => finding.code === code)?.repairs?.[index];
    if (!repair) throw new PatchbayError('conflict', 'That fix no longer applies. Connect again.');
    const given = repair.kind === 'ca-file' ? await chooseFile(CERTIFICATES) : value;
    if (repair.kind !== 'edit' && !given) return;
    await applyRepair(currentSession().workspace, server, repair, given);
    await reconnect(server);
  },

  async runtime({ server }) {
    const state = currentSession().pool.state(server);
    return (state.status === 'connected' && state.info.launch && (await runtimeOf(state.info.launch))) || null;
  },
};
