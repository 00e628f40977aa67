import { findMember, parseJsonc, toStrict } from '../../../../shared/config/jsonc.ts';
import { appendMembers, patchMember, removeMember } from '../../../../shared/config/jsonc-edit.ts';
import type { JsonPath } from '../../../../shared/json/value.ts';
import type { Edit, Syntax } from './syntax.ts';

/**
 * An agent's state file runs to tens of megabytes, of which the servers are a few lines. So the member at `path` is
 * cut out, with the space before it that shows its layout, and `change` gets an object that holds it alone.
 */
function within(text: string, path: JsonPath, change: (part: string) => string): string | undefined {
  const member = path.length > 0 && findMember(toStrict(text), path);
  if (!member) return undefined;
  const start = text.slice(0, member.from).trimEnd().length;
  return text.slice(0, start) + change(`{${text.slice(start, member.end)}}`).slice(1, -1) + text.slice(member.end);
}

function apply(text: string, edits: Edit[]): string {
  return edits.reduce(
    (edited, { path, value }) => (value === undefined ? removeMember(edited, path) : patchMember(edited, path, value)),
    text,
  );
}

function edit(text: string, edits: Edit[]): string {
  if (edits.length === 0) return text;
  const top = edits[0]?.path.slice(0, 1) ?? [];
  const isInside = edits.every(({ path }) => path[0] === top[0] && path.length > 1);
  return (isInside && within(text, top, (part) => apply(part, edits))) || apply(text, edits);
}

export const json: Syntax = {
  parse: (text) => parseJsonc(text),
  edit,
  append(text, root, added) {
    const add = (part: string): string => appendMembers(part, root, Object.entries(added));
    return within(text, root.slice(0, 1), add) ?? add(text);
  },
};
