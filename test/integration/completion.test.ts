import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import which from 'which';
import { CLI } from '../support/cli.ts';
import { sandbox } from '../support/setup.ts';

/** Each script prints what its shell offers at the end of the line that it is given, one candidate a line. */
const SHELLS = {
  bash: [
    '-c',
    `eval "$(patchbay completion bash)"
    read -ra COMP_WORDS <<< "$0."; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    COMP_WORDS[COMP_CWORD]=\${COMP_WORDS[COMP_CWORD]%.}
    _patchbay
    [ \${#COMPREPLY[@]} = 0 ] && compgen -f -- "\${COMP_WORDS[COMP_CWORD]}" || eval "printf '%s\\n' \${COMPREPLY[*]}"`,
  ],
  // Zsh completes only in its line editor, so a second one runs on a terminal, and notes what each compadd matches.
  zsh: [
    '-fc',
    `zmodload zsh/zpty
    print -r 'autoload compinit; compinit -uD; eval "$(patchbay completion zsh)"
      compadd() {
        local -a matched
        [[ " $* " == *" -"[ADO]" "* ]] || { builtin compadd -O matched "$@"; print -rl -- $matched >> ~/.offered }
        builtin compadd "$@"
      }
      finish() { zle complete-word; kill -9 $$ }; zle -N finish; bindkey "^I" finish; print READY' > ~/.zshrc
    zpty editor zsh -d -i
    zpty -r editor seen '*READY*'
    zpty -wn editor "$0"$'\\t'
    while zpty -r editor seen; do :; done
    cat ~/.offered`,
  ],
  fish: ['--no-config', '-c', 'patchbay completion fish | source; complete -C "$argv" | cut -f1'],
};

describe.each(Object.entries(SHELLS))('%s', (shell, args) => {
  beforeEach(() => {
    const launcher = sandbox.write('bin/patchbay', `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`);
    chmodSync(launcher, 0o755);
    process.env.PATH = dirname(launcher) + delimiter + process.env.PATH;
    sandbox.writeServers({ files: { command: 'x' }, wiki: { command: 'x' } });
    sandbox.write('other.json', { mcpServers: { 'a $(touch ran)': { command: 'x' } } });
  });

  test.skipIf(process.platform === 'win32' || !which.sync(shell, { nothrow: true })).each([
    ['pro', ['prompt', 'prompts']],
    ['call ', ['files', 'wiki']],
    ['remove w', ['wiki']],
    ['call files read --t', ['--task', '--timeout']],
    ['export cla', ['claude-code', 'claude-desktop']],
    ['lint files --for anthropic-', ['anthropic-strict']],
    ['import ot', ['other.json']],
    ['--config=other.json tools ', ['a $(touch ran)']],
  ])('completes "patchbay %s"', (line, expected) => {
    const offered = execFileSync(shell, [...args, `patchbay ${line}`], { cwd: sandbox.home, timeout: 20_000 });
    expect([...new Set(offered.toString().split('\n'))].filter(Boolean).sort()).toEqual(expected);
  });
});
