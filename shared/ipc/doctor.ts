import { z } from 'zod';
import { FINDING_CODES, type Finding } from '../doctor/finding.ts';
import type { Runtime } from '../doctor/runtime.ts';
import { call } from './define.ts';

const ofServer = z.object({ server: z.string() });

export const doctor = {
  /** Nothing for a server that is neither connected nor failed. */
  findings: call(ofServer).returns<Finding[]>(),
  /** Applies a finding's repair number `index`, and connects again. `value` is the secret that it asks for. */
  repair: call(
    ofServer.extend({ code: z.enum(FINDING_CODES), index: z.int(), value: z.string().optional() }),
  ).returns(),
  runtime: call(ofServer).returns<Runtime | null>(),
};
