import { type ReactNode, useState } from 'react';
import type { Block } from '../../../shared/document/blocks.ts';
import type { DocumentRef } from '../../../shared/document/body.ts';
import { Notice } from '../../components/states.tsx';
import { useAnswer } from '../viewer/use-answer.ts';

const DUMP_ROWS = 16;
const DUMP_COLUMNS = 8;
const MEDIA_TYPE = /^(image|audio|video)\/[\w.+-]+/i;

export function fileNameOf({ uri, mimeType }: Block, fallback: string): string {
  const name = uri?.split('/').at(-1) || fallback;
  const extension = /^\w+\/(?:x-)?([a-z\d]{2,4})\b/i.exec(mimeType ?? '')?.[1] ?? 'bin';
  return /\.\w+$/.test(name) ? name : `${name}.${extension}`;
}

function HexDump({ doc }: { doc: DocumentRef }): ReactNode {
  const base64 = useAnswer(doc, 'text', { limit: 2 * DUMP_ROWS * DUMP_COLUMNS }).data?.text.replace(/[\s=]/g, '') ?? '';
  const bytes = atob(base64.length % 4 === 1 ? base64.slice(0, -1) : base64);
  const lines: string[] = [];
  for (let at = 0; at < Math.min(bytes.length, DUMP_ROWS * DUMP_COLUMNS); at += DUMP_COLUMNS) {
    const row = bytes.slice(at, at + DUMP_COLUMNS);
    const hex = row.split('').map((byte) => byte.charCodeAt(0).toString(16).padStart(2, '0'));
    const offset = at.toString(16).padStart(4, '0');
    lines.push(`${offset}  ${hex.join(' ').padEnd(3 * DUMP_COLUMNS)} ${row.replace(/[^ -~]/g, '·')}`);
  }
  return <pre className="overflow-x-auto">{lines.join('\n')}</pre>;
}

/** Small data is in the page already. Large data is fetched from the main process, and never passes through script. */
function useMediaUrl(doc: DocumentRef, type: string): string {
  const { body, part } = doc;
  const base64 = useAnswer(typeof body === 'string' ? doc : undefined, 'text', {}).data?.text;
  if (typeof body === 'string') return `data:${type};base64,${base64}`;
  return `app://patchbay/media/?${new URLSearchParams({ id: body.id, value: String(part[0]), type })}`;
}

export function BinaryPreview({ doc, block }: { doc: DocumentRef; block: Block }): ReactNode {
  const [type = '', family] = MEDIA_TYPE.exec(block.mimeType?.toLowerCase() ?? '') ?? [];
  const src = useMediaUrl(doc, type);
  const [isBroken, setBroken] = useState(false);
  const media = { src, onError: () => setBroken(true) };
  if (family && !isBroken) {
    if (family === 'audio') return <audio {...media} controls aria-label="Audio" className="h-9 w-full" />;
    if (family === 'video') return <video {...media} controls aria-label="Video" className="max-w-full" />;
    return <img {...media} alt={block.uri ?? 'Image'} decoding="async" className="max-w-full" />;
  }
  return (
    <>
      {isBroken && (
        <Notice tone="warn" className="mb-2">
          The data cannot be decoded as {type}. These are its first bytes.
        </Notice>
      )}
      <HexDump doc={doc} />
    </>
  );
}
