import { type ReactNode, useState } from 'react';
import { callOf } from '../../../shared/traffic/recorded-call.ts';
import type { RawRequest, TrafficRow } from '../../../shared/traffic/records.ts';
import { onDemand } from '../../components/on-demand.tsx';
import { Empty } from '../../components/states.tsx';
import { openInWorkbench } from '../workbench/open-in-workbench.ts';
import { filterOf, useDockView } from './dock-view.ts';
import { useRecorded } from './recorded.ts';
import { StoreNotices } from './store-notices.tsx';
import { type Position, rangeAt, Timeline } from './timeline.tsx';
import { Toolbar } from './toolbar.tsx';
import { useRestore } from './use-restore.tsx';

const RowDetail = onDemand(async () => (await import('./row-detail.tsx')).RowDetail);
const RawRequestDialog = onDemand(async () => (await import('./raw-request-dialog.tsx')).RawRequestDialog);

const FIRST_RAW_REQUEST = '{\n  "method": "tools/list",\n  "params": {}\n}';

export function TrafficDock({ server }: { server: string }): ReactNode {
  const view = useDockView();
  const filter = filterOf(view, server);
  const [selected, select] = useState<TrafficRow>();
  const [draft, setDraft] = useState<RawRequest>();
  const { restore, dialog } = useRestore('traffic');

  // A position means nothing in another list, which starts at its end.
  const list = JSON.stringify({ ...filter, until: undefined });
  const [moved, setMoved] = useState<{ list: string; position: Position }>();
  const position = moved?.list === list ? moved.position : 'end';
  const move = (to: Position): void => setMoved({ list, position: to });

  const { data: page } = useRecorded('traffic.page', { filter, ...rangeAt(position) });
  const isFiltered = filter.text !== '' || filter.group !== 'all' || filter.source !== undefined;
  const open = selected && (filter.server ?? selected.server) === selected.server ? selected : undefined;
  const openInForm = ({ id }: TrafficRow): void => restore(id, (request) => openInWorkbench(callOf(request)));

  return (
    <section aria-label="Traffic" className="flex min-h-0 flex-1 flex-col">
      <Toolbar
        filter={filter}
        page={page}
        following={position === 'end'}
        onFollow={(follow) => move(follow ? 'end' : Math.max(0, (page?.total ?? 0) - 1))}
        onCompose={() => setDraft({ server, json: FIRST_RAW_REQUEST })}
        onCleared={() => select(undefined)}
      />
      <StoreNotices />
      <div className="flex min-h-0 flex-1">
        {page?.total === 0 && <Empty title={isFiltered ? 'No traffic matches' : 'No traffic yet'} />}
        {page && page.total > 0 && (
          <Timeline
            page={page}
            position={position}
            onMove={move}
            selected={open?.id}
            onSelect={select}
            showServer={view.allServers}
            onOpenInForm={openInForm}
          />
        )}
        {open && (
          <RowDetail
            key={open.id}
            row={page?.rows.find(({ id }) => id === open.id) ?? open}
            restore={restore}
            onEdit={setDraft}
            onOpenInForm={openInForm}
            onReplay={() => move('end')}
            onClose={() => select(undefined)}
          />
        )}
      </div>
      {draft && <RawRequestDialog initial={draft} onClose={() => setDraft(undefined)} />}
      {dialog}
    </section>
  );
}
