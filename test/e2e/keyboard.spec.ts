import { expect, test } from '../support/app.ts';

test('a dialog gives the focus back, also when another took its place', async ({ launch }) => {
  const { page, button } = await launch();
  for (const opener of ['Add server', 'Import from an agent', 'New toolset', 'Search everything']) {
    await button(opener).press('Enter');
    await page.getByRole('dialog').press('Escape');
    await expect(button(opener)).toBeFocused();
  }
  await page.keyboard.press('Enter');
  await page.getByRole('combobox').fill('New toolset');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog', { name: 'New toolset' }).press('Escape');
  await expect(button('Search everything')).toBeFocused();
});
