import { agree, startProtectedServer } from '../fixtures/servers/protected.ts';
import { expect, test } from '../support/app.ts';

let server: Awaited<ReturnType<typeof startProtectedServer>>;

test.beforeEach(async () => {
  server = await startProtectedServer();
});

test.afterEach(() => server.stop());

test('signing in, cancelling, widening the scope and signing out', async ({ sandbox, launch }) => {
  sandbox.writeServers({ wiki: { url: server.url } });
  const { page, button, result, selectTool, catchLinks } = await launch();
  const links = await catchLinks();
  const openBrowser = async (count: number) => {
    await button('Sign in').click();
    await expect.poll(links).toHaveLength(count);
    return (await links()).at(-1)!;
  };
  await button('Connect').click();
  await expect(page.getByRole('listitem', { name: 'authorize: failed' })).toBeVisible();
  expect(await links()).toEqual([]);

  await openBrowser(1);
  await expect(page.getByText('Waiting for you to sign in')).toBeVisible();
  await button('Cancel sign-in').click();
  server.denies = true;
  await agree(await openBrowser(2));
  await expect(page.getByRole('alert')).toContainText('access_denied');
  server.denies = false;
  await agree(await openBrowser(3));
  await expect(button('wiki')).toHaveAccessibleDescription('Connected');

  await selectTool('about');
  await button('Run').click();
  await expect(result.getByRole('article', { name: 'http-403' })).toContainText('lacks a scope');
  await agree(await openBrowser(4));
  await page.getByRole('tab', { name: /^Overview/ }).click();
  await expect(page.getByRole('tabpanel')).toContainText('read admin');
  await expect(page.getByRole('tabpanel')).toContainText('In a file that only you can read');

  await button('Sign out').click();
  await expect(page.getByText('Signed out.')).toBeVisible();
  await button('Connect').click();
  await expect(button('Sign in')).toBeVisible();
});
