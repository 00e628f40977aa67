import { join } from 'node:path';
import { type App, expect, test } from '../support/app.ts';
import { formOf } from '../support/forms.ts';
import { publishedServer } from '../support/sandbox.ts';

async function connectAll({ page, button }: App) {
  await button('All servers').click();
  await page.getByRole('menuitem', { name: 'Connect all', exact: true }).click();
  for (const name of ['everything', 'files', 'memory'])
    await expect(button(name)).toHaveAccessibleDescription('Connected');
}

async function readNote(app: App) {
  await app.selectServer('files');
  await app.selectTool('read_text_file');
  await formOf(app).input('path').fill('note.txt');
  await app.button('Run').click();
  await expect(app.result).toContainText('milk and 鸡蛋');
}

test('the first call is two clicks away', async ({ launch }) => {
  const { button, result } = await launch();
  await button('Try the demo server').click();
  await button('Run').click();
  await expect(result).toContainText('Mercury');
});

test('configure, call and export the reference servers, then work from the export', async ({ sandbox, launch }) => {
  sandbox.write('data/notes/note.txt', 'milk and 鸡蛋');
  sandbox.writeServers({
    everything: { command: 'node', args: [publishedServer('everything')] },
    memory: {
      command: 'node',
      args: [publishedServer('memory')],
      env: { MEMORY_FILE_PATH: '${workspaceFolder}/memory.jsonl' },
    },
  });
  const app = await launch();
  const { page, button, result } = app;
  await button('Add server').click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('files');
  await page.getByRole('textbox', { name: 'Command', exact: true }).fill('node');
  await page
    .getByRole('textbox', { name: 'Arguments', exact: true })
    .fill(`"${publishedServer('filesystem')}" ./notes`);
  await button('Add').click();
  await connectAll(app);
  await readNote(app);

  await app.selectServer('everything');
  await app.selectTool('get-sum');
  await formOf(app).input('a').fill('2');
  await formOf(app).input('b').fill('40');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(result).toContainText('42');
  await page.getByRole('tab', { name: /^Resources/ }).click();
  await page.getByRole('option', { name: 'architecture.md' }).click();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(result).toContainText('Architecture');

  await app.selectServer('memory');
  await app.selectTool('read_graph');
  await button('Run').click();
  await expect(result).toContainText('entities');

  const exported = join(sandbox.home, 'elsewhere', 'mcp.json');
  sandbox.write('elsewhere/.keep', '');
  await app.answerDialogsWith(exported);
  await page.keyboard.press('ControlOrMeta+e');
  await expect(page.getByRole('dialog').getByLabel('Preview')).toContainText('server-memory');
  await page.getByRole('dialog').getByRole('button', { name: /^Save/ }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await app.electron.close();

  const again = await launch({ args: ['--config', exported] });
  await expect(again.button('Workspace mcp.json')).toContainText('elsewhere');
  await connectAll(again);
  await readNote(again);
});
