/** `patchbay import` for a `server.json` or a bundle. */
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { toEntry } from '../../shared/config/entry-writer.ts';
import { freeName, suggestSecretName } from '../../shared/config/secret-names.ts';
import { MASK } from '../../shared/config/secrets.ts';
import type { NamedServer } from '../../shared/config/server-config.ts';
import { secretReference } from '../../shared/config/variables.ts';
import { PatchbayError } from '../../shared/errors.ts';
import { suggestNames } from '../../shared/near-names.ts';
import {
  answerProblem,
  fillRecipe,
  givenValues,
  previewConfig,
  previewRecipe,
  withPlaceholders,
} from '../../shared/registry/fill.ts';
import type { Answers, Offer, Recipe, Setting } from '../../shared/registry/offer.ts';
import { secretStore } from '../core/config/secret-store.ts';
import { Workspace } from '../core/config/workspace.ts';
import { configPath } from '../core/paths.ts';
import { addOffer } from '../core/registry/add-offer.ts';
import { isPackageFile, readPackageFile } from '../core/registry/package-file.ts';
import { note, oneLine, printJson, warn } from './output.ts';
import { prompt } from './prompt.ts';

interface ImportOptions {
  write?: boolean;
  json?: boolean;
  config?: string;
  /** `NAME=VALUE` for each setting. */
  set?: string[];
  /** Which of its packages and remotes. */
  via?: string;
}

function chooseRecipe({ id, recipes, unusable }: Offer, via?: string): Recipe {
  const nameOf = ({ label }: Recipe): string => label.toLowerCase().replace(' (sse)', '-sse');
  const [first] = recipes;
  if (!first) throw new PatchbayError('config', `Cannot import ${id}. ${unusable.join(' ')}`);
  const chosen = via ? recipes.find((recipe) => nameOf(recipe) === via.toLowerCase()) : first;
  const names = recipes.map(nameOf).join(', ');
  if (!chosen) throw new PatchbayError('usage', [`For ${id}, --via is one of: ${names}.`, ...unusable].join(' '));
  if (!via && recipes.length > 1) note(`Using ${nameOf(first)}. --via chooses among: ${names}.`);
  return chosen;
}

/** A relative path means one from here, not from where the server will start. */
function located({ kind }: Setting, values: string[]): string[] {
  const isPath = kind === 'file' || kind === 'folder';
  return givenValues(values).map((value) => (isPath && !/^[~/]|^\w+:|\$\{/.test(value) ? resolve(value) : value));
}

function readAnswers({ settings }: Recipe, assignments: string[]): Answers {
  const keys = settings.map(({ key }) => key);
  const given = new Map<string, string[]>();
  for (const assignment of assignments) {
    const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (!key) throw new PatchbayError('usage', '--set takes NAME=VALUE.');
    if (!keys.includes(key)) {
      throw new PatchbayError('usage', `There is no setting named "${key}". ${suggestNames(key, keys, 'setting')}`);
    }
    given.set(key, [...(given.get(key) ?? []), value]);
  }
  return settings.map((setting) => {
    const values = given.get(setting.key);
    if (!values) return setting.defaults;
    const problem = answerProblem(setting, values);
    if (problem) throw new PatchbayError('usage', `--set ${setting.key}: ${problem}`);
    return located(setting, values);
  });
}

function describe({ key, title, description, choices }: Setting): string {
  const about = [description ?? title, choices?.join(' | ')].filter(Boolean).join('; ');
  return oneLine(about ? `${key} (${about})` : key);
}

async function ask(setting: Setting): Promise<string[]> {
  const question = `${describe(setting)}${setting.secret ? ', not shown' : ''}:`;
  const values: string[] = [];
  while (values.length === 0 || setting.multiple) {
    const typed = await prompt(values.length > 0 ? 'Another (empty to go on):' : question, { hidden: setting.secret });
    if (values.length > 0 && !typed.trim()) break;
    const problem = answerProblem(setting, [typed]);
    if (problem) note(problem);
    else values.push(typed);
  }
  return located(setting, values);
}

/**
 * A name for a secret that the user will store later. The publisher chose its words, so it must not be the name of a
 * secret that exists, nor a likely one.
 */
async function unusedSecretName(server: string, { key }: Setting): Promise<string> {
  const stored = new Set((await secretStore.list()).map(({ name }) => name));
  return freeName(`${suggestSecretName('', server)}/${suggestSecretName('', key)}`, (name) => stored.has(name));
}

/** Fills in the required settings that it can, and returns the others with the secrets that are left to store. */
async function complete(name: string, { settings }: Recipe, answers: Answers, canAsk: boolean) {
  const missing: Setting[] = [];
  const unstored: string[] = [];
  for (const [index, setting] of settings.entries()) {
    if (!setting.required || givenValues(answers[index]).length > 0) continue;
    if (canAsk) answers[index] = await ask(setting);
    else if (setting.secret) {
      const secret = await unusedSecretName(name, setting);
      answers[index] = [secretReference(secret)];
      unstored.push(`It needs ${describe(setting)}. Run: patchbay secret set ${secret}`);
    } else missing.push(setting);
  }
  return { missing, unstored };
}

function printServer({ name, config }: NamedServer): void {
  printJson({ mcpServers: { [name]: toEntry(config) } });
}

/** Returns false, having done nothing, for any other kind of file. */
export async function importPackage(path: string, options: ImportOptions): Promise<boolean> {
  if (!(await isPackageFile(path))) return false;
  const offer = await readPackageFile(path);
  const recipe = chooseRecipe(offer, options.via);
  const answers = readAnswers(recipe, options.set ?? []);
  if (offer.retired) warn(oneLine(`${offer.id} is ${offer.retired.status}. ${offer.retired.message ?? ''}`));
  for (const warning of recipe.warnings) warn(oneLine(warning));

  const canAsk = Boolean(options.write && process.stdin.isTTY && process.stderr.isTTY);
  if (canAsk) note(`${oneLine(offer.title)} will be added as:\n${previewRecipe(recipe, answers)}`);
  const { missing, unstored } = await complete(offer.name, recipe, answers, canAsk);
  const needs = missing.map((setting) => `It needs ${describe(setting)}. Give it with --set ${setting.key}=VALUE.`);
  const optional = recipe.settings.filter((setting, index) => !setting.required && answers[index]?.length === 0);
  if (optional.length > 0) note(oneLine(`Optional, with --set: ${optional.map(({ key }) => key).join(', ')}.`));
  const draft = fillRecipe(recipe, withPlaceholders(recipe, answers), (value) => (options.write ? value : MASK));
  if (!options.write) {
    printServer({ name: offer.name, config: draft });
    for (const need of [...needs, ...unstored]) warn(need);
    note(`Nothing was ${offer.bundle ? 'unpacked or ' : ''}added. --write does that.`);
    return true;
  }
  if (needs.length > 0) throw new PatchbayError('usage', [`${offer.id} was not added.`, ...needs].join('\n'));

  const workspace = await Workspace.open(configPath(options.config));
  const { servers } = workspace.snapshot;
  const twin = servers.find(({ config }) => isDeepStrictEqual(config, draft));
  const name = twin?.name ?? freeName(offer.name, (candidate) => servers.some((it) => it.name === candidate));
  const config = twin ? draft : await addOffer(workspace, { name, recipe, answers, bundle: offer.bundle });
  if (options.json) printServer({ name, config });
  if (twin) note(`${name} is already in ${workspace.path}.`);
  else note(`Added ${name} to ${workspace.path}. Nothing was started. It is:\n${previewConfig(config)}`);
  for (const need of unstored) warn(need);
  return true;
}
