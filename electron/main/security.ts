import { app, session, shell } from 'electron';
import { PatchbayError } from '../../shared/errors.ts';
import { APP_URL } from './protocol.ts';

/** Our page may not leave, open windows, embed others or use a device. */
export function lockDown(): void {
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would download dictionaries.
  session.defaultSession.setSpellCheckerLanguages([]);
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-navigate', (event) => {
      if (event.url !== APP_URL) event.preventDefault();
    });
  });
}

export async function openLink(url: string): Promise<void> {
  if (!URL.canParse(url) || !/^https?:$/.test(new URL(url).protocol)) {
    throw new PatchbayError('usage', 'Only http and https links are opened.');
  }
  await shell.openExternal(new URL(url).href);
}
