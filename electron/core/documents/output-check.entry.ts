/** The worker that checks a value against a server's schema, which may take any time. */
import { parentPort } from 'node:worker_threads';
import { parseJson } from '../../../shared/json/exact.ts';
import type { JsonSchema } from '../../../shared/mcp/types.ts';
import { validate } from '../../../shared/schema/validate.ts';

const MOST_PROBLEMS = 100;

parentPort!.on('message', ({ schema, text }: { schema: JsonSchema; text: string }) => {
  const problems = validate(schema, parseJson(text));
  parentPort!.postMessage({ problems: problems.slice(0, MOST_PROBLEMS), count: problems.length });
});
parentPort!.postMessage('ready');
