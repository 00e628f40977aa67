// The least that an Electron app can do: one window of our size and settings, with one line of text.
import { app, BrowserWindow, Menu } from 'electron';

Menu.setApplicationMenu(null);
void app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 1440, height: 900, webPreferences: { sandbox: true, spellcheck: false } });
  return window.loadURL('data:text/html,<h1>Blank</h1>');
});
