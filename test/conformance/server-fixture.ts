/** The components that the suite's server scenarios call by name. It serves stdio. */
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { type CallContext, type JsonObject, MCPServer, rpcError } from '../../electron/index.ts';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const WAV = 'UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAAB9AAACABAAZGF0YQIAAAAAAA==';

const text = (value: string) => ({ type: 'text', text: value });
const image = { type: 'image', data: PNG, mimeType: 'image/png' };
const embedded = (uri: string, body: string) => ({
  type: 'resource',
  resource: { uri, mimeType: 'text/plain', text: body },
});
const fromUser = (...blocks: { type: string }[]) => blocks.map((content) => ({ role: 'user', content }));
const choices = (...values: string[]) => values.map((value) => ({ const: value, title: value.toUpperCase() }));

function elicit({ ask }: CallContext, key: string, properties: JsonObject, message = 'Please answer') {
  return ask({
    key,
    method: 'elicitation/create',
    params: { message, requestedSchema: { type: 'object', properties } },
  });
}

function sample({ ask }: CallContext, key: string, prompt = 'Say hello') {
  return ask({ key, method: 'sampling/createMessage', params: { messages: fromUser(text(prompt)), maxTokens: 100 } });
}

const roots = ({ ask }: CallContext) => ask({ key: 'client_roots', method: 'roots/list', params: {} });
const askName = (context: CallContext, key = 'user_name') => elicit(context, key, { name: { type: 'string' } });
const confirm = (context: CallContext) => elicit(context, 'confirm', { ok: { type: 'boolean' } });

async function inSteps(step: (index: number) => void) {
  for (const index of [0, 1, 2]) {
    step(index);
    await sleep(50);
  }
  return 'Done';
}

const logThrice = ({ log }: CallContext) => inSteps((index) => log({ level: 'info', data: `Step ${index}` }));

const server = new MCPServer('conformance-fixture');
let added = 0;

const TOOLS: Record<string, (context: CallContext) => unknown> = {
  simple_text: () => 'This is a simple text response for testing.',
  image_content: () => ({ content: [image] }),
  audio_content: () => ({ content: [{ type: 'audio', data: WAV, mimeType: 'audio/wav' }] }),
  embedded_resource: () => ({ content: [embedded('test://embedded-resource', 'Embedded')] }),
  multiple_content_types: () => ({
    content: [text('Several'), image, embedded('test://mixed-content-resource', '{}')],
  }),
  error_handling: () => Promise.reject(new Error('This tool intentionally returns an error for testing')),
  tool_with_logging: logThrice,
  logging_tool: logThrice,
  tool_with_progress: ({ progress }) => inSteps((index) => progress({ progress: index * 50, total: 100 })),
  elicitation_sep1034_defaults: (context) =>
    elicit(context, 'defaults', {
      name: { type: 'string', default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    }),
  elicitation_sep1330_enums: (context) =>
    elicit(context, 'enums', {
      untitledSingle: { type: 'string', enum: ['option1', 'option2', 'option3'] },
      titledSingle: { type: 'string', oneOf: choices('value1', 'value2', 'value3') },
      legacyEnum: { type: 'string', enum: ['opt1', 'opt2', 'opt3'], enumNames: ['One', 'Two', 'Three'] },
      untitledMulti: { type: 'array', items: { type: 'string', enum: ['option1', 'option2', 'option3'] } },
      titledMulti: { type: 'array', items: { anyOf: choices('value1', 'value2', 'value3') } },
    }),
  missing_capability: (context) => sample(context, 'needed'),
  streaming_elicitation: askName,
  trigger_tool_change: () => void server.addTool({ name: `added_${++added}`, description: 'Added', run() {} }),
  trigger_prompt_change: () =>
    void server.addPrompt({ name: `added_${++added}`, description: 'Added', render: () => '' }),
  input_required_result_elicitation: askName,
  input_required_result_sampling: (context) => sample(context, 'capital_question'),
  input_required_result_list_roots: roots,
  input_required_result_request_state: (context) => confirm(context).then(() => 'state-ok'),
  input_required_result_tampered_state: confirm,
  input_required_result_multiple_inputs: (context) =>
    Promise.all([askName(context), sample(context, 'greeting'), roots(context)]),
  input_required_result_multi_round: async (context) => [
    await askName(context, 'step1'),
    await elicit(context, 'step2', { color: { type: 'string' } }),
  ],
  input_required_result_capabilities: (context) =>
    context.client.capabilities.elicitation ? askName(context) : sample(context, 'greeting'),
};

for (const [name, run] of Object.entries(TOOLS)) {
  server.addTool({ name: `test_${name}`, description: name, run: (_args, context) => run(context) });
}

const described = (name: string) => ({ name, description: name });

// For the scenarios of the tasks extension, which are run but not scored.
const TASKS: Record<string, (args: JsonObject, context: CallContext) => unknown> = {
  slow_compute: ({ seconds }, { signal }) => sleep(Number(seconds) * 1000, 'Computed', { signal }),
  failing_job: () => sleep(200).then(() => Promise.reject(new Error('Failed on purpose'))),
  protocol_error_job: () => Promise.reject(rpcError(-32603, 'Broken on purpose')),
  confirm_delete: (_args, context) => confirm(context),
  multi_input: (_args, context) => Promise.all([askName(context), confirm(context)]),
};

for (const [name, run] of Object.entries(TASKS)) server.addTool({ ...described(name), task: true, run });

await server
  .addTool({ ...described('greet'), run: ({ name }) => `Hello, ${String(name)}!` })
  .addTool({
    ...described('test_sampling'),
    input: z.object({ prompt: z.string() }),
    run: ({ prompt }, context) => sample(context, 'reply', prompt),
  })
  .addTool({
    ...described('test_elicitation'),
    input: z.object({ message: z.string() }),
    run: ({ message }, context) =>
      elicit(context, 'user', { username: { type: 'string' }, email: { type: 'string' } }, message),
  })
  .addResource({ ...described('text'), uri: 'test://static-text', read: () => 'Static text' })
  .addResource({
    ...described('binary'),
    uri: 'test://static-binary',
    mimeType: 'image/png',
    read: () => Buffer.from(PNG, 'base64'),
  })
  .addResource({ ...described('watched'), uri: 'test://watched-resource', read: () => 'Watched' })
  .addResource({ ...described('template'), uri: 'test://template/{id}/data', read: ({ id }) => ({ id }) })
  .addPrompt({ ...described('test_simple_prompt'), render: () => 'This is a simple prompt for testing.' })
  .addPrompt({
    ...described('test_prompt_with_arguments'),
    input: z.object({ arg1: z.string(), arg2: z.string() }),
    complete: { arg1: ['paris', 'park'] },
    render: ({ arg1, arg2 }) => `Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`,
  })
  .addPrompt({
    ...described('test_prompt_with_embedded_resource'),
    input: z.object({ resourceUri: z.string() }),
    render: ({ resourceUri }) => fromUser(embedded(resourceUri, 'Embedded'), text('Process it.')),
  })
  .addPrompt({ ...described('test_prompt_with_image'), render: () => fromUser(image, text('Describe it.')) })
  .addPrompt({
    ...described('test_input_required_result_prompt'),
    render: async (_args, context) =>
      JSON.stringify(await elicit(context, 'user_context', { context: { type: 'string' } })),
  })
  .run();
