/** Puts what went wrong with an HTTP exchange into words and evidence. */
import { messageOf } from '../../../shared/errors.ts';
import type { ConnectionEvidence } from '../../../shared/mcp/connection.ts';
import { Breakdown, rootCause, systemCodeOf } from './failure.ts';

export type HttpEvidence = NonNullable<ConnectionEvidence['http']>;

const NETWORK_FIXES: [code: RegExp, fix: string][] = [
  [/^ECONNREFUSED$/, 'Check that the server is running, and on this port.'],
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'Check the host name and the network.'],
  [/SELF_SIGNED|^UNABLE_TO_(GET|VERIFY)/, 'If you trust its issuer, name that certificate in "caFile".'],
  [/^ERR_SSL_WRONG_VERSION/, 'The server may speak http://, not https://.'],
];
const NOBODY_THERE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const ABOUT_THE_SESSION = /session.?id|session (not found|has expired|expired)|(invalid|unknown) session/i;

export function networkFailure(url: URL, cause: unknown): Breakdown {
  const systemCode = systemCodeOf(cause);
  const fix = NETWORK_FIXES.find(([code]) => code.test(systemCode ?? ''))?.[1] ?? '';
  const message = `The request to ${url.origin} failed: ${messageOf(rootCause(cause)).trim()}. ${fix}`;
  return new Breakdown(message.trim(), { stage: 'reach', systemCode }, { cause });
}

export function isServerGone(failure: unknown): boolean {
  return failure instanceof Breakdown && NOBODY_THERE.test(failure.evidence.systemCode ?? '');
}

/** The spec asks for 404; servers written from the SDK's examples answer 400. */
export function meansSessionExpired({ status, bodyStart }: HttpEvidence): boolean {
  return status === 404 || (status === 400 && ABOUT_THE_SESSION.test(bodyStart));
}

export function replyFailure(http: HttpEvidence): Breakdown {
  const { method, url, status, headers, bodyStart } = http;
  const isPage = headers['content-type']?.includes('html');
  const body = isPage ? '' : bodyStart.replace(/\s+/g, ' ').trim().slice(0, 200);
  const message = `${method} ${url} was answered with HTTP ${status}${body && `: ${body}`}. ${advice(http, isPage)}`;
  return new Breakdown(message.trim(), { http, ...((status === 401 || status === 403) && { stage: 'authorize' }) });
}

function advice({ status, headers }: HttpEvidence, isPage: boolean | undefined): string {
  if (status === 401) return 'Sign in, or check the Authorization header.';
  if (status === 403) return 'These credentials do not allow it.';
  if (status === 404 || status === 405) return 'Check the path of the URL, which often ends in /mcp or /sse.';
  if (headers.location)
    return `It redirects to ${headers.location.split('?')[0]}; use that URL if it is the server you mean.`;
  if (status >= 300) return '';
  return `The reply is ${isPage ? 'a web page' : 'not an MCP message'}. Check the URL.`;
}
