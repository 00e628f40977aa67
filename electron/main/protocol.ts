import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol } from 'electron';
import { APP_SCHEME } from '../../shared/apps/extension.ts';
import { PACKAGE_ROOT } from '../core/paths.ts';

/** The page's address. `npm run dev` points it at Vite. */
export const APP_URL: string = (!app.isPackaged && process.env.PATCHBAY_DEV_URL) || 'app://patchbay/';

const CSP = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' blob: data:",
  "media-src 'self' blob: data:",
  "connect-src 'self'",
  `frame-src ${APP_SCHEME}:`,
  "frame-ancestors 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const MIME_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
};

type Route = (request: Request) => Response | Promise<Response>;

const routes = new Map<string, Route>();

/** Serves `app://patchbay/NAME/…`. */
export function addRoute(name: string, route: Route): void {
  routes.set(name, route);
}

export function registerScheme(): void {
  const privileges = { standard: true, secure: true, supportFetchAPI: true, stream: true, codeCache: true };
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges },
    { scheme: APP_SCHEME, privileges: { standard: true, secure: true } },
  ]);
}

/** The path is used undecoded, and a URL's own dot segments are already resolved, so it cannot leave the folder. */
async function serveFile(pathname: string): Promise<Response> {
  const file = join(PACKAGE_ROOT, 'dist', 'renderer', pathname === '/' ? 'index.html' : pathname);
  const headers = { 'content-type': MIME_TYPES[extname(file)] ?? 'text/plain', 'content-security-policy': CSP };
  return readFile(file).then(
    (bytes) => new Response(bytes, { headers }),
    () => new Response(null, { status: 404 }),
  );
}

export function serveApp(): void {
  protocol.handle('app', (request) => {
    const { host, pathname } = new URL(request.url);
    if (host !== 'patchbay') return new Response(null, { status: 404 });
    return routes.get(pathname.split('/')[1] ?? '')?.(request) ?? serveFile(pathname);
  });
}
