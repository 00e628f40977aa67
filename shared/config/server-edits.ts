/** The edits of a workspace's servers, from text to text. */
import { PatchbayError } from '../errors.ts';
import { stringifyJson } from '../json/exact.ts';
import { isObject, RawJson } from '../json/value.ts';
import { type ConfigDocument, type LocatedEntry, readConfigDocument } from './config-document.ts';
import { normalizeEntry } from './entry.ts';
import { toEntry, updateEntry } from './entry-writer.ts';
import { insertMember, memberText, patchMember, removeMember, renameMember, setMember } from './jsonc-edit.ts';
import type { NamedServer, ServerEntry } from './server-config.ts';

/** What an entry said when someone began to edit it. */
export type EntryState = Pick<ServerEntry, 'config' | 'problem'>;

const NAMES_SHOWN = 20;

export function findServer(document: ConfigDocument, name: string): LocatedEntry {
  const found = document.servers.get(name);
  if (found) return found;
  const names = [...document.servers.keys()];
  const shown = names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ', …' : '');
  const help = names.length > 0 ? `The servers are: ${shown}.` : 'Add one with "patchbay add".';
  throw new PatchbayError('usage', `There is no server named "${name}". ${help}`);
}

function checkNewName(document: ConfigDocument, name: string): void {
  if (!name.trim() || /\p{Cc}/u.test(name)) throw new PatchbayError('usage', 'A server needs a name, on one line.');
  if (document.servers.has(name)) {
    throw new PatchbayError('conflict', `There is already a server named "${name}". Choose another name.`);
  }
}

export function addEntry(text: string, { name, config }: NamedServer): string {
  const document = readConfigDocument(text);
  checkNewName(document, name);
  return setMember(text, [...document.serversPath, name], toEntry(normalizeEntry(config)));
}

/** A new name also follows into the toolsets. Only the name may differ without a `config`. */
export function editEntry(text: string, name: string, next: Partial<NamedServer>, base?: EntryState): string {
  const document = readConfigDocument(text);
  const { entry, path, written } = findServer(document, name);
  if (base && stringifyJson(base.config) !== stringifyJson(entry.config)) {
    throw new PatchbayError(
      'conflict',
      `"${name}" was changed in the file while you edited it. Reload it, then edit it again.`,
    );
  }
  let edited = next.config ? patchMember(text, path, updateEntry(written, normalizeEntry(next.config))) : text;
  if (next.name === undefined || next.name === name) return edited;
  checkNewName(document, next.name);
  for (const [toolset, value] of Object.entries(document.toolsets)) {
    const servers = isObject(value) && isObject(value.servers) ? value.servers : {};
    if (!Object.hasOwn(servers, name)) continue;
    if (Object.hasOwn(servers, next.name)) {
      throw new PatchbayError(
        'conflict',
        `The toolset "${toolset}" already has a server named "${next.name}". Remove it there first.`,
      );
    }
    edited = renameMember(edited, ['toolsets', toolset, 'servers', name], next.name);
  }
  return renameMember(edited, path, next.name);
}

/** Works on an invalid entry too. */
export function disableEntry(text: string, name: string, disabled: boolean): string {
  const { path, written } = findServer(readConfigDocument(text), name);
  const hasEnabled = isObject(written) && written.enabled != null;
  const edited = hasEnabled ? setMember(text, [...path, 'enabled'], !disabled) : text;
  const flag = [...path, 'disabled'];
  return disabled && !hasEnabled ? setMember(edited, flag, true) : removeMember(edited, flag);
}

/** The copy follows the original, comments and all. */
export function duplicateEntry(text: string, name: string, copy: string): string {
  const { path, index } = findServer(readConfigDocument(text), name);
  return insertMember(text, [...path.slice(0, -1), copy], new RawJson(memberText(text, path) as string), index + 1);
}

/** `restore` puts the entry back into the text as it is by then. */
export function removeEntry(text: string, name: string): { text: string; restore: (current: string) => string } {
  const { path, index } = findServer(readConfigDocument(text), name);
  const edited = removeMember(text, path);
  const restore = (current: string): string => {
    if (current === edited) return text;
    if (readConfigDocument(current).servers.has(name)) {
      throw new PatchbayError('conflict', `There is another server named "${name}" now. Rename that one first.`);
    }
    return insertMember(current, path, new RawJson(memberText(text, path) as string), index);
  };
  return { text: edited, restore };
}
