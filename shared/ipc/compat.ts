import { z } from 'zod';
import type { IssueGroup, ToolChanges } from '../compat/report.ts';
import { call, event, ofServer } from './define.ts';

export const compat = {
  issues: call(ofServer.extend({ target: z.string().optional() })).returns<IssueGroup[]>(),
  changes: call(ofServer).returns<ToolChanges | null>(),
  acceptChanges: call(ofServer).returns(),
  /** For each server, the `ItemSummary` of each tool that it had when last connected, as JSON. It starts none. */
  lastSeen: call(z.object({ servers: z.array(z.string()) })).returns<string>(),
  /** Comes shortly after each connection. */
  toolsChanged: event<{ server: string; changes: ToolChanges | null }>(),
};
