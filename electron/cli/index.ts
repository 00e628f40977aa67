#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { PatchbayError, toFailure } from '../../shared/errors.ts';
import { suggestNames } from '../../shared/near-names.ts';
import { VERSION } from '../core/paths.ts';
import { registerAgents } from './commands/agents.ts';
import { registerBrowse } from './commands/browse.ts';
import { registerCall } from './commands/call.ts';
import { registerCompletion } from './commands/completion.ts';
import { registerDoctor } from './commands/doctor.ts';
import { registerLint } from './commands/lint.ts';
import { registerLoad } from './commands/load.ts';
import { registerLogin } from './commands/login.ts';
import { registerSecret } from './commands/secret.ts';
import { registerServe } from './commands/serve.ts';
import { registerServers } from './commands/servers.ts';
import { registerTest } from './commands/test.ts';
import { EXIT_CODES, EXIT_USAGE } from './exit.ts';
import { examples, globalOptions } from './options.ts';
import { note } from './output.ts';

const program = new Command('patchbay')
  .description('Configure MCP servers, debug their tools, and export them to your agent.')
  .option('--config <file>', 'the mcp.json to use (default: $PATCHBAY_CONFIG, else the one in the data folder)')
  .option('--json', 'print data as JSON')
  .version(VERSION)
  .configureHelp({ showGlobalOptions: true })
  .addHelpText(
    'after',
    examples(
      'patchbay                                   open the app',
      'patchbay add files -- npx -y @modelcontextprotocol/server-filesystem .',
      'patchbay tools files',
      'patchbay call files list_directory path=.',
    ),
  )
  .exitOverride();

// Commands import the core inside their actions, so that each pays only for what it uses.
registerServers(program);
registerBrowse(program);
registerCall(program);
registerDoctor(program);
registerLint(program);
registerAgents(program);
registerSecret(program);
registerLogin(program);
registerServe(program);
registerTest(program);
registerLoad(program);
registerCompletion(program);

// Added last, so that the commands above do not inherit the leniency that lets a mistyped name reach this action.
program
  .helpCommand(true)
  .allowExcessArguments()
  .action(async () => {
    const [unknown] = program.args;
    if (unknown !== undefined) {
      const names = program
        .createHelp()
        .visibleCommands(program)
        .map((command) => command.name());
      throw new PatchbayError('usage', `There is no command "${unknown}". ${suggestNames(unknown, names, 'command')}`);
    }
    const { openApp } = await import('./app/open.ts');
    await openApp(globalOptions(program).config);
  });

// A reader that stops early, as `head` does, is no failure, and the servers must still be closed.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

try {
  // Under ELECTRON_RUN_AS_NODE, commander would otherwise take the script's path for a command.
  await program.parseAsync(process.argv, { from: 'node' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else {
    const { code, message } = toFailure(error);
    note(`error: ${message}`);
    process.exitCode = EXIT_CODES[code];
  }
}
