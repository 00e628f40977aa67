import { findMember, parseJsonc, toStrict } from '../../../../shared/config/jsonc.ts';
import { patchMember, removeMember } from '../../../../shared/config/jsonc-edit.ts';
import type { Edit, Syntax } from './syntax.ts';

function apply(text: string, edits: Edit[]): string {
  return edits.reduce(
    (edited, { path, value }) => (value === undefined ? removeMember(edited, path) : patchMember(edited, path, value)),
    text,
  );
}

/**
 * An agent's state file runs to tens of megabytes, of which the servers are a few lines. So the one top-level member
 * that the edits share is cut out, with the space before it that shows its layout, and edited alone.
 */
function edit(text: string, edits: Edit[]): string {
  const key = edits[0]?.path[0];
  if (key === undefined || edits.some(({ path }) => path[0] !== key || path.length === 1)) return apply(text, edits);
  const member = findMember(toStrict(text), [key]);
  if (!member) return edit(apply(text, edits.slice(0, 1)), edits.slice(1));
  const start = text.slice(0, member.from).trimEnd().length;
  const edited = apply(`{${text.slice(start, member.end)}}`, edits);
  return text.slice(0, start) + edited.slice(1, -1) + text.slice(member.end);
}

export const json: Syntax = { parse: (text) => parseJsonc(text), edit };
