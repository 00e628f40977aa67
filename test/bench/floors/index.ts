import { join } from 'node:path';

export const BARE_CALL = join(import.meta.dirname, 'bare-call.mjs');
export const BLANK_WINDOW = join(import.meta.dirname, 'blank-window.mjs');
