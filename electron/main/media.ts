import { askBody } from '../core/documents/bodies.ts';

/** The bytes are a server's, so they are only ever served as media, and can run nothing. */
const MEDIA_TYPE = /^(?:image|audio|video)\/[\w.+-]+$/;
const GUARDS = { 'content-security-policy': "sandbox; default-src 'none'", 'x-content-type-options': 'nosniff' };

/** Serves the base64 at offset `value` of the held body `id`, decoded. Players need ranges in order to seek. */
export async function serveMedia(request: Request): Promise<Response> {
  const { id = '', value, type = '' } = Object.fromEntries(new URL(request.url).searchParams);
  const base64 = await askBody({ id }, { part: [Number(value)], name: 'text', input: {} }).catch(() => undefined);
  if (!base64 || !MEDIA_TYPE.test(type)) return new Response(null, { status: 404 });
  const bytes = Buffer.from(base64.text, 'base64');
  const headers = { ...GUARDS, 'content-type': type, 'accept-ranges': 'bytes', 'cache-control': 'no-store' };
  const from = /^bytes=(\d+)-/.exec(request.headers.get('range') ?? '')?.[1];
  if (from === undefined) return new Response(bytes, { headers });
  return new Response(bytes.subarray(Number(from)), {
    status: 206,
    headers: { ...headers, 'content-range': `bytes ${from}-${bytes.length - 1}/${bytes.length}` },
  });
}
