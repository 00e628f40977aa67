import { z } from 'zod';
import type { Body } from '../document/body.ts';
import { type HistoryEntry, type HistoryRow, OUTCOMES } from '../traffic/records.ts';
import { call } from './define.ts';

const byId = z.object({ id: z.number().int() });

export const history = {
  /** The newest calls that match. */
  search: call(
    z.object({
      text: z.string(),
      server: z.string().optional(),
      source: z.string().optional(),
      outcome: z.enum(OUTCOMES).optional(),
      limit: z.number().int().min(1),
    }),
  ).returns<HistoryRow[]>(),
  entry: call(byId).returns<Omit<HistoryEntry, 'replyText'> & { reply?: Body }>(),
  delete: call(byId).returns(),
  clear: call(z.undefined()).returns(),
};
