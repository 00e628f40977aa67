/** Spots secret-looking values, for masking, for redaction and for moving them to the secret store. */
import type { ServerConfig } from './server-config.ts';
import { mapTexts, referencesIn, type TextPath, textsOf } from './variables.ts';

export interface SecretRange {
  start: number;
  end: number;
  /** What it is called where it stands: `API_KEY`, `password`. */
  label: string;
}

export interface FoundSecret extends SecretRange {
  path: TextPath;
  value: string;
}

export const MASK = '••••••';

const PASSWORD_WORD = /(?:password|passwd|passphrase|passcode)$|^(?:pass|pw|pin)$/;
const SECRET_WORD =
  /(?:token|secret|apikey|accesskey|privatekey|secretkey|credentials?)$|^(?:secrets|key|auth|authorization|cookie|bearer|jwt|pat|sig|signature)$/;
/** A last word that makes the name say something about a secret: `TOKEN_URL`, `API_KEY_FILE`. */
const ABOUT_WORD =
  /^(?:file|path|dir|folder|url|uri|endpoint|host|port|domain|id|name|user|username|email|type|kind|mode|method|provider|scheme|store|storage|env|var|prefix|format|scopes?|limit|count|budget|size|length|ttl|timeout|expiry|enabled|disabled|required|sock|region|issuer|audience|through|strategy|flow|policy|level|algorithm|alg|encoding|version|realm|location|field|column|table|namespace|separator|pattern|lifetime|seconds|ms|minutes|days|interval|threshold|usage|command|cmd|helper|callback|redirect|arn|bindings?)$/;
/** Last words that are harmless only together: `AUTH_SERVER` is an address, but `API_KEY_SERVER` a key. */
const ABOUT_PAIR = /^(?:auth (?:server|backend|source|tenant)|key vault|secrets? manager)$/;
const HARMLESS_KEY =
  /^(?:public|publishable|project|sort|partition|primary|cache|space|issue|idempotency|hot|host|group|row|object|order|lookup|unique|foreign|board)$/;
const SWITCH_WORD = /^(?:no|use|skip|disable|enable|require|max|allow)$/;
const PLAIN_VALUE =
  /^(?:true|false|yes|no|on|off|none|null|auto|default|disabled|enabled|required|optional|anonymous|interactive|browser|azcli|env|sso|oidc|saml|iam|jwt|pat|api[-_]?key|oauth2?|basic|bearer|token|[01])$/i;
const PATH_VALUE =
  /^(?:~|\.{1,2})[\\/]|^[A-Za-z]:[\\/]|^\/(?:[\w.@ -]+\/)+[\w@ -]*\.\w+$|^\/(?:home|Users|etc|run|var|tmp|opt|srv|mnt|usr|root|app|data|secrets)\/|^[\w./\\-]+\.(?:json|pem|key|p12|pfx|crt|pub|txt|ya?ml|toml)$/;
const SCHEME = /^(?:Bearer|Basic|Token|Bot|ApiKey)\s+/i;

const KNOWN_TOKEN =
  /(?<![\w-])(?:(?:sk|pk|rk)[-_](?=[\w-]{0,200}\d)(?=[\w-]{0,200}[A-Za-z\d]{12})[\w-]{16,}|(?:gh[pousr]|github_pat|hf|npm|ntn|lin_api|sbp|dop_v1|figd|shpat|whsec)_(?=\w{0,200}[A-Z\d])\w{20,}|(?:glpat|xox[a-z]|xapp|tvly|pplx)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*/dg;
const URL_PASSWORD = /:\/\/[^\s:/?#]*:(?<value>[^\s/?#]+)@/dg;
const URL_KEY = /https?:\/\/(?<value>[\w-]{20,})@/dg;
/** A long random path segment, which is how some hosted servers carry their key. */
const URL_SEGMENT =
  /\/(?<value>(?=[\w=-]{0,64}[a-z])(?=[\w=-]{0,64}[A-Z])(?=[\w=-]{0,64}\d)[\w=]{32,}[\w=-]*)(?=[/?#]|$)/dg;
/** Whoever has the address of a Slack, Discord or Lark webhook can post to it. */
const WEBHOOK = /\/(?:hooks\.slack\.com\/services\/\w+\/\w+|api\/webhooks\/\d+|bot\/v2\/hook)\/(?<value>[\w-]{16,})/dg;
const BEARER = /\bBearer\s+(?<value>[\w.~+/=-]{6,})/dg;
/** `name=value` in a query, a connection string or a command line, and `"name": "value"` in JSON. */
const PAIRS = [
  /["'](?<name>[\w-]+): *(?<value>[^"'\n]+)/dg,
  /(?<![\w.-])(?<name>[\w.-]+)=["']?(?=(?<value>[^\s&;"'#]{1,4096}))/dg,
  /"(?<name>[\w.-]+)"\s*:\s*"(?<value>(?:[^"\\]|\\.)+)"/dg,
  /(?<![\w-])(?<name>--[\w-]+)(?: +["']?|",\s*")(?<value>[^\s"'-][^\s"']*)/dg,
];
/** A whole argument such as `--token=…`, `TOKEN=…` or `Authorization: …`, whose value may hold any character. */
const NAMED_ARGUMENT = /^(?:--[\w-]+=(?=[\w-]+[=:][^=]))?([\w.-]+)(?:=|:(?!\/\/) *)/;

function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

function isPasswordName(words: string[]): boolean {
  return words.some((word) => PASSWORD_WORD.test(word)) || (words.length > 1 && words.at(-1) === 'pwd');
}

/** Whether a variable, header or option of this name holds a secret. */
export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  if (ABOUT_WORD.test(words.at(-1) ?? '') || SWITCH_WORD.test(words[0] ?? '')) return false;
  if (ABOUT_PAIR.test(words.slice(-2).join(' '))) return false;
  const isSecretWord = (word: string, index: number): boolean =>
    SECRET_WORD.test(word) && !(word === 'key' && HARMLESS_KEY.test(words[index - 1] ?? ''));
  return isPasswordName(words) || words.some(isSecretWord);
}

function namedRange(name: string, text: string, from: number, end: number): SecretRange[] {
  if (!isSecretName(name)) return [];
  const start = from + (SCHEME.exec(text.slice(from, end))?.[0].length ?? 0);
  const value = text.slice(start, end);
  if (!value.trim() || PLAIN_VALUE.test(value)) return [];
  if (!isPasswordName(wordsOf(name)) && (PATH_VALUE.test(value) || /^\d{1,5}$/.test(value))) return [];
  return [{ start, end, label: name.replace(/^-+/, '') }];
}

function matchRanges(text: string, pattern: RegExp, label = ''): SecretRange[] {
  return [...text.matchAll(pattern)].flatMap(({ groups, indices }) => {
    const [start, end] = indices?.groups?.value ?? indices?.[0] ?? [0, 0];
    return groups?.name ? namedRange(groups.name, text, start, end) : [{ start, end, label }];
  });
}

/** What a README puts where a value belongs: `<API_KEY>`, `your-token-here`, `/path/to/folder`. */
export function isPlaceholder(value: string): boolean {
  return /^<[\w -]+>$|^your[-_][a-z_-]+$|^YOUR_[A-Z_]+$|^\/(?:absolute\/)?path\/to\//.test(value);
}

/** A value made with a reference, in our syntax or an agent's, holds no secret itself. */
const isLiteral = (value: string): boolean =>
  !/\$\{|^\$[A-Z_][A-Z\d_]*$|^\{(?:env|file):/.test(value) && value !== MASK && !isPlaceholder(value);

function literalRanges(written: string, name: string): SecretRange[] {
  // The colon in `${secret:NAME}` must not be taken for the one before a password.
  const text = written.replace(/\$\{\w+:/g, (opening) => opening.replace(':', '_'));
  const argument = NAMED_ARGUMENT.exec(text);
  return [
    ...namedRange(name, text, 0, text.length),
    ...(argument ? namedRange(argument[1] as string, text, argument[0].length, text.length) : []),
    ...matchRanges(text, PRIVATE_KEY, 'private-key'),
    ...matchRanges(text, URL_PASSWORD, 'password'),
    ...PAIRS.flatMap((pattern) => matchRanges(text, pattern)),
    ...[BEARER, KNOWN_TOKEN, URL_KEY, WEBHOOK].flatMap((pattern) => matchRanges(text, pattern, 'token')),
    ...(/^https?:\/\//.test(text) ? matchRanges(text, URL_SEGMENT, 'token') : []),
  ].filter(({ start, end }) => isLiteral(text.slice(start, end)));
}

/** The default in `${VAR:-default}` is a secret if the variable's name says so, or the place where it stands. */
function defaultRanges(text: string, name: string): SecretRange[] {
  const references = referencesIn(text);
  if (!references.some((reference) => reference.kind === 'variable' && reference.fallback)) return [];
  const spans = references.map(({ start, text: whole }) => ({ start, end: start + whole.length, label: '' }));
  const places = literalRanges(
    replaceRanges(text, spans, ({ start, end }) => 'x'.repeat(end - start)),
    name,
  );
  return references.flatMap((reference) => {
    if (reference.kind !== 'variable' || !reference.fallback) return [];
    const place = places.find(({ start, end }) => start <= reference.start && reference.start < end);
    const offset = reference.start + reference.text.length - 1 - reference.fallback.length;
    return secretRanges(reference.fallback, place?.label ?? reference.name).map(({ start, end, label }) => ({
      start: offset + start,
      end: offset + end,
      label,
    }));
  });
}

/** The secret-looking parts of a text, in order. `name` is that of the variable, header or option that holds it. */
export function secretRanges(text: string, name = ''): SecretRange[] {
  const candidates = [...literalRanges(text, name), ...defaultRanges(text, name)];
  const ranges: SecretRange[] = [];
  for (const range of candidates.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = ranges.at(-1);
    if (last && range.start < last.end) last.end = Math.max(last.end, range.end);
    else ranges.push(range);
  }
  return ranges;
}

/** The option that an argument is the value of, if any. */
function optionBefore(args: string[], index: number): string | undefined {
  const previous = args[index - 1] ?? '';
  return /^--?[\w-]+$/.test(previous) && !args[index]?.startsWith('--') ? previous : undefined;
}

function nameAt(config: ServerConfig, [field, key]: TextPath): string | undefined {
  if (field === 'args' && config.type === 'stdio') return optionBefore(config.args, key as number);
  return typeof key === 'string' ? key : undefined;
}

/** The secret-looking literals of a config. References are not secrets. */
export function findSecrets(config: ServerConfig): FoundSecret[] {
  return textsOf(config).flatMap(({ text, path }) =>
    secretRanges(text, nameAt(config, path)).map((range) => ({
      ...range,
      path,
      value: text.slice(range.start, range.end),
    })),
  );
}

function replaceRanges(text: string, ranges: SecretRange[], replace: (range: SecretRange) => string): string {
  let result = '';
  let copied = 0;
  for (const range of ranges) {
    result += text.slice(copied, range.start) + replace(range);
    copied = range.end;
  }
  return result + text.slice(copied);
}

/** A copy with what `replace` returns in place of each secret-looking literal. */
export function replaceSecrets(config: ServerConfig, replace: (secret: FoundSecret) => string): ServerConfig {
  return mapTexts(config, (text, path) =>
    replaceRanges(text, secretRanges(text, nameAt(config, path)), (range) =>
      replace({ ...range, path, value: text.slice(range.start, range.end) }),
    ),
  );
}

export function maskSecrets(text: string, name?: string): string {
  return replaceRanges(text, secretRanges(text, name), () => MASK);
}

export function maskConfig(config: ServerConfig): ServerConfig {
  return replaceSecrets(config, () => MASK);
}

/** The secret-looking literals of `config` that `before` did not hold. */
export function newSecrets(config: ServerConfig, before?: ServerConfig): FoundSecret[] {
  const old = new Set(before && findSecrets(before).map(({ value }) => value));
  return findSecrets(config).filter(({ value }) => !old.has(value));
}
