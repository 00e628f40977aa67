/** Why a server at a URL could not be reached, or turned us away. */

import { suggestSecretName } from '../../../shared/config/secret-names.ts';
import type { RemoteServerConfig } from '../../../shared/config/server-config.ts';
import { secretReference } from '../../../shared/config/variables.ts';
import type { Repair } from '../../../shared/doctor/finding.ts';
import { MCPClient } from '../client/mcp-client.ts';
import type { Case, Rule, Verdict } from './case.ts';

const TRIAL_TIMEOUT_MS = 2000;
const USUAL_PATHS = ['/mcp', '/sse', '/'];
const LOOPBACK = /^(?:localhost|127\.[\d.]+|\[::1\])$/;

type RemoteCase = Case<RemoteServerConfig>;

async function answers(config: RemoteServerConfig): Promise<boolean> {
  const client = new MCPClient({ ...config, startupTimeoutMs: TRIAL_TIMEOUT_MS });
  return client
    .connect()
    .then(Boolean, () => false)
    .finally(() => client.close());
}

/** Tries the usual paths on the same origin. A URL with references is left alone: a repair would spell them out. */
async function pathFix({ config, resolved }: RemoteCase): Promise<Pick<Verdict, 'fix' | 'repairs'>> {
  const { origin, pathname, search } = new URL(resolved.url);
  const paths = new Set([`${pathname.replace(/\/$/, '')}/mcp`, ...USUAL_PATHS]);
  paths.delete(pathname);
  const candidates = config.url === resolved.url ? [...paths] : [];
  const at = (path: string): { type: 'http'; url: string } => ({ type: 'http', url: origin + path + search });
  const outcomes = await Promise.all(candidates.map((path) => answers({ ...resolved, ...at(path) })));
  const path = candidates[outcomes.indexOf(true)];
  if (!path) return { fix: 'Check the path of the URL against the server’s docs. It often ends in /mcp or /sse.' };
  return {
    fix: `An MCP server answers at ${origin}${path}. Use that URL.`,
    repairs: [{ kind: 'edit', label: `Use ${path}`, config: { ...config, ...at(path) } }],
  };
}

function tokenRepair({ config, resolved }: RemoteCase): Repair {
  const name = suggestSecretName(new URL(resolved.url).host, 'token');
  const others = Object.entries(config.headers).filter(([header]) => header.toLowerCase() !== 'authorization');
  const headers = { ...Object.fromEntries(others), Authorization: `Bearer ${secretReference(name)}` };
  return { kind: 'secret', label: 'Bearer token', name, config: { ...config, headers } };
}

const network: Rule<RemoteServerConfig> = ({ config, resolved, evidence: { systemCode = '' }, reason }) => {
  const { host, hostname } = new URL(resolved.url);
  if (systemCode === 'ECONNREFUSED') {
    const fix = 'Start the server, or correct the host and port. If a proxy variable is set, check the proxy too.';
    return { code: 'connection-refused', message: `The connection to ${host} was refused (ECONNREFUSED).`, fix };
  }
  if (['ENOTFOUND', 'EAI_AGAIN'].includes(systemCode)) {
    const fix = 'Check its spelling, and your network or VPN.';
    return { code: 'unknown-host', message: `The host ${hostname} could not be found (${systemCode}).`, fix };
  }
  if (/SELF_SIGNED|^UNABLE_TO_(?:GET|VERIFY)/.test(systemCode)) {
    return {
      code: 'certificate-untrusted',
      message: `The certificate of ${host} comes from an issuer that is not trusted (${systemCode}).`,
      fix: 'If you trust the issuer, name its certificate (a PEM file) in "caFile". It counts for this server only.',
      repairs: [{ kind: 'ca-file' }],
    };
  }
  if (systemCode.includes('CERT')) {
    const fix = 'Use the host name on the certificate, or have the certificate renewed.';
    return { code: 'certificate-invalid', message: reason, fix };
  }
  if (/^ERR_SSL_(?:WRONG_VERSION|PACKET_LENGTH)/.test(systemCode)) {
    const plain = { ...config, url: config.url.replace(/^https:/i, 'http:') };
    return {
      code: 'not-tls',
      message: `${host} does not speak TLS.`,
      fix: 'Check the port. For a server on this computer, use http:// instead.',
      repairs: LOOPBACK.test(hostname) ? [{ kind: 'edit', label: 'Use http://', config: plain }] : [],
    };
  }
  return systemCode ? { code: 'unreachable', message: reason, fix: 'Check the network and any proxy.' } : undefined;
};

const refusedAccess: Rule<RemoteServerConfig> = (seen) => {
  const { stage, http } = seen.evidence;
  if (stage !== 'authorize' && http?.status !== 401 && http?.status !== 403) return undefined;
  const challenge = http?.headers['www-authenticate'] ?? '';
  const hasHeader = Object.keys(seen.config.headers).some((name) => name.toLowerCase() === 'authorization');
  if (http?.status === 403) {
    const needsScope = challenge.includes('insufficient_scope');
    return {
      code: 'http-403',
      message: `The server answered HTTP 403: ${needsScope ? 'the token lacks a scope' : 'access is not allowed'}.`,
      fix: needsScope ? 'Sign in again to grant it (patchbay login).' : 'Use credentials that may use this server.',
      repairs: [needsScope ? { kind: 'sign-in' } : tokenRepair(seen)],
    };
  }
  return {
    code: 'http-401',
    message: `The server answered HTTP 401: it ${hasHeader ? 'refuses the Authorization header' : 'needs credentials'}.`,
    fix: hasHeader
      ? 'The token is wrong or has expired. Replace it.'
      : 'Sign in (patchbay login), or give a token in an Authorization header.',
    repairs: hasHeader ? [tokenRepair(seen)] : [{ kind: 'sign-in' }, tokenRepair(seen)],
  };
};

const httpAsSse: Rule<RemoteServerConfig> = async ({ config, resolved, evidence }) => {
  if (config.type !== 'sse' || evidence.stage === 'session') return undefined;
  if (!(await answers({ ...resolved, type: 'http' }))) return undefined;
  return {
    code: 'http-as-sse',
    message: 'The server speaks Streamable HTTP, but is configured as SSE.',
    fix: 'Set "type" to "http".',
    repairs: [{ kind: 'edit', label: 'Use Streamable HTTP', config: { ...config, type: 'http' } }],
  };
};

const wrongReply: Rule<RemoteServerConfig> = async (seen) => {
  const { http, rpcError, stage } = seen.evidence;
  if (!http || rpcError || stage === 'session') return undefined;
  const { status, url, method } = http;
  if (status === 404 || status === 405) {
    const why = status === 404 ? 'there is nothing at that path' : `that path does not take ${method}`;
    return { code: `http-${status}`, message: `${url} answered HTTP ${status}: ${why}.`, ...(await pathFix(seen)) };
  }
  if (status < 300 && http.headers['content-type']?.includes('html')) {
    return { code: 'html-reply', message: `${url} answered with a web page, not MCP.`, ...(await pathFix(seen)) };
  }
  const fix = status >= 500 ? 'The server or its proxy is failing. Try again, or read its logs.' : 'Check the URL.';
  return { code: 'http-error', message: seen.reason, fix };
};

export const REMOTE_RULES: Rule<RemoteServerConfig>[] = [network, refusedAccess, httpAsSse, wrongReply];
