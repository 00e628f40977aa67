/** Between our references and an agent's. */
import type { Agent, TextField, Variables } from './agent.ts';

/** Gives the text that takes the place of a reference to a variable or a folder. `written` is the agent's spelling. */
export type Substitute = (reference: { name: string; fallback?: string; written: string }) => string;

const NAME = '[A-Za-z_]\\w*';

function patternOf({ spelling, bare, defaults, folders, escapes }: Variables, field: TextField): RegExp {
  const fallback = defaults ? '(?::-(?<fallback>[^{}]*))?' : '';
  const forms = [
    spelling
      .replace(/[$.{}]/g, '\\$&')
      .replaceAll(' ', '\\s*')
      .replace('NAME', `(?<name>${NAME})${fallback}`),
  ];
  if (bare) forms.push(`\\$(?<bare>${NAME})`);
  if (folders) forms.push(`\\$\\{(?<folder>${folders.join('|')})\\}`);
  if (escapes?.includes(field)) forms.push('\\\\\\$');
  return new RegExp(forms.join('|'), 'g');
}

/** A text of the agent's file, with each reference that the agent would expand there substituted. */
export function substituteIn({ variables }: Agent, field: TextField, text: string, substitute: Substitute): string {
  if (!variables?.fields.includes(field)) return text;
  return text.replace(patternOf(variables, field), (written, ...rest) => {
    const groups = rest.at(-1) as Record<string, string | undefined>;
    const name = groups.name ?? groups.bare ?? groups.folder;
    return name ? substitute({ name, fallback: groups.fallback, written }) : '$';
  });
}

/** The agent's reference to a variable, if it would expand one in this field. */
export function spellReference(
  { variables }: Agent,
  field: TextField,
  name: string,
  fallback?: string,
): string | undefined {
  if (!variables?.fields.includes(field) || !new RegExp(`^${NAME}$`).test(name)) return undefined;
  if (fallback !== undefined && (!variables.defaults || /[${}]/.test(fallback))) return undefined;
  return variables.spelling.replace('NAME', () => (fallback === undefined ? name : `${name}:-${fallback}`));
}

/** Plain text, spelled so that the agent passes it on unchanged, if that can be done. */
export function spellLiteral({ variables, isNeutral }: Agent, field: TextField, text: string): string | undefined {
  if (!variables?.fields.includes(field) || isNeutral) return text;
  if (variables.spelling.startsWith('{')) return /\{(?:env|file):/.test(text) ? undefined : text;
  if (text.includes('${')) return undefined;
  if (!variables.bare) return text;
  if (!variables.escapes?.includes(field)) return /\$\w/.test(text) ? undefined : text;
  // The escape does not stop a variable that exists from being put in, and those are upper case.
  return /\$(?:[A-Z_][A-Z\d_]*\b|\w*_proxy\b)|\\\$/.test(text) ? undefined : text.replaceAll('$', () => '\\$');
}
