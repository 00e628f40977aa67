import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PatchbayError } from '../../../shared/errors.ts';
import { callOf } from '../../../shared/traffic/recorded-call.ts';
import type { HistoryRow, RawRequest } from '../../../shared/traffic/records.ts';
import { Button, IconButton } from '../../components/button.tsx';
import { Tabs } from '../../components/choices.tsx';
import { Empty, Loading, Spinner } from '../../components/states.tsx';
import { invoke, useIpcQuery } from '../../ipc.ts';
import { ReplyView } from '../result/reply-view.tsx';
import { ConfirmDeletion } from '../traffic/confirm-deletion.tsx';
import { sourceName } from '../traffic/recorded.ts';
import { useRestore } from '../traffic/use-restore.tsx';
import { DocumentViewer } from '../viewer/document-viewer.tsx';
import { openInWorkbench } from '../workbench/open-in-workbench.ts';

export const PARTS = [
  { value: 'result', label: 'Result' },
  { value: 'arguments', label: 'Arguments' },
] as const;

export type Part = (typeof PARTS)[number]['value'];

/** Resolves with the new entry. A call that could not even be sent has none. */
async function rerun(request: RawRequest): Promise<HistoryRow> {
  const sentAt = Date.now();
  const { failure } = await invoke('traffic.send', request);
  const [newest] = await invoke('history.search', { text: '', server: request.server, source: 'window', limit: 1 });
  if (newest && newest.at >= sentAt) return newest;
  throw new PatchbayError(failure?.code ?? 'internal', failure?.message ?? 'The call ran, but was not recorded.');
}

interface CallDetailProps {
  row: HistoryRow;
  onCompare: () => void;
  onRerun: (row: HistoryRow) => void;
  onDeleted: () => void;
}

export function CallDetail({ row, onCompare, onRerun, onDeleted }: CallDetailProps): ReactNode {
  const { id } = row;
  const { data: entry, error } = useIpcQuery('history.entry', { id }, { gcTime: 0 });
  const [part, setPart] = useState<Part>('result');
  const [deleting, setDeleting] = useState(false);
  const { restore, dialog } = useRestore('history');
  const running = useMutation({ mutationFn: rerun });
  const request = entry?.request;
  return (
    <section aria-label="Call" className="flex min-w-0 flex-1 flex-col">
      <div className="border-b px-4 pt-2.5">
        <div className="flex items-center gap-2">
          <h2 className="min-w-0 flex-1 truncate font-mono font-semibold">{row.name}</h2>
          <Button
            size="small"
            variant="primary"
            disabled={!request || running.isPending}
            onClick={() =>
              restore(id, (restored) => running.mutateAsync(restored, { onSuccess: (added) => onRerun(added) }))
            }
          >
            {running.isPending && <Spinner size={12} />}
            Run again
          </Button>
          <Button
            size="small"
            disabled={!request}
            onClick={() => restore(id, (restored) => openInWorkbench(callOf(restored)))}
          >
            Open in form
          </Button>
          <Button size="small" disabled={!request} onClick={onCompare}>
            Compare
          </Button>
          <IconButton icon={Trash2} label="Delete call" onClick={() => setDeleting(true)} />
        </div>
        <p className="truncate text-muted text-sm">
          {[row.server, row.method, sourceName(row.source), new Date(row.at).toLocaleString()].join(' · ')}
        </p>
        <Tabs label="Part of the call" options={PARTS} value={part} onChange={setPart} />
      </div>
      <div className="flex min-h-0 flex-1 flex-col">
        {error && <Empty title={error.message} />}
        {!entry && !error && <Loading />}
        {entry && !request && <Empty title="Recorded without its arguments and result" />}
        {request && part === 'result' && (
          <ReplyView request={request} outcome={{ ms: row.ms, body: entry.reply, failure: entry.failure }} />
        )}
        {request && part === 'arguments' && <DocumentViewer body={request.argumentsJson ?? '{}'} name="arguments" />}
      </div>
      {deleting && (
        <ConfirmDeletion
          title="Delete this call?"
          action="Delete"
          onConfirm={() => invoke('history.delete', { id }).then(onDeleted)}
          onClose={() => setDeleting(false)}
        >
          This run of "{row.name}" is deleted from the history. Its messages stay in the traffic until that is cleared.
        </ConfirmDeletion>
      )}
      {dialog}
    </section>
  );
}
