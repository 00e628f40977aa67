import { basename, dirname } from 'node:path';
import { clipboard, shell } from 'electron';
import { freeName } from '../../../shared/config/secret-names.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { shortPath } from '../../core/paths.ts';
import { selfCommand } from '../../core/self-command.ts';
import { chooseFile } from '../dialogs.ts';
import { takeNotices } from '../notices.ts';
import { openLink } from '../security.ts';
import { currentSession, openWorkspace, recentWorkspaces } from '../session.ts';

export const handlers: Handlers<'app'> = {
  workspaces: () =>
    recentWorkspaces().map((path) => ({
      path,
      name: basename(path),
      folder: dirname(shortPath(path)),
    })),

  async openWorkspace({ path }) {
    const chosen = path ?? (await chooseFile({ filters: [{ name: 'MCP config', extensions: ['json', 'jsonc'] }] }));
    if (chosen) await openWorkspace(chosen);
  },

  revealWorkspace: () => shell.showItemInFolder(currentSession().workspace.path),

  async addDemo() {
    const { workspace } = currentSession();
    const name = freeName('demo', (candidate) => workspace.snapshot.servers.some((entry) => entry.name === candidate));
    const { command, args } = selfCommand();
    await workspace.addServer(name, { type: 'stdio', command, args: [...args, 'demo'], env: {} });
    return name;
  },

  takeNotices,
  copy: ({ text }) => clipboard.writeText(text),
  openLink: ({ url }) => openLink(url),
};
