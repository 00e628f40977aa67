import type { Handlers } from '../../../shared/ipc/contract.ts';

export const handlers: Handlers<'saved'> = {};
