import { ChevronDown, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { formatCount, formatTokens } from '../../../shared/format.ts';
import type { ItemSummary } from '../../../shared/pool/item-summary.ts';
import { tick, tickAll, tickedBy, untick, untickAll } from '../../../shared/toolsets/ticks.ts';
import type { Selection, Toolset } from '../../../shared/toolsets/toolset.ts';
import { Button, IconButton } from '../../components/button.tsx';
import { Segmented } from '../../components/choices.tsx';
import { cx } from '../../components/class-names.ts';
import { Input } from '../../components/inputs.tsx';
import { attempt, toast } from '../../components/toast.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { connect } from '../server/actions.ts';
import { statusOf } from '../server/status.tsx';
import { removeMember } from './actions.ts';
import { barOf, type Focus, type Offer, type PickKind, selectionEdits, selectionOf, settingsOf } from './picks.ts';
import { saveEdits } from './queries.ts';

const KINDS = [
  { value: 'tools', label: 'Tools' },
  { value: 'resources', label: 'Resources' },
  { value: 'prompts', label: 'Prompts' },
] as const;

/** Without an item, the server's own row. */
type Row = { offer: Offer; item?: ItemSummary };

const idsOf = (items: ItemSummary[]): string[] => items.map(({ id }) => id);

function matching({ server, items }: Offer, filter: string): ItemSummary[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  return items.filter(({ id, name, description }) => {
    const text = `${server.name} ${id} ${name} ${description}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** The list is one tab stop, in which the space bar ticks. */
function Tick(props: { label: string; checked: boolean; disabled?: boolean; onChange: () => void }): ReactNode {
  const { label, ...input } = props;
  return (
    <input
      type="checkbox"
      tabIndex={-1}
      aria-label={label}
      className="size-3.5 shrink-0"
      onMouseDown={(event) => event.preventDefault()}
      {...input}
    />
  );
}

function Standing({ offer: { server, items }, ticked }: { offer: Offer; ticked: number }): ReactNode {
  const { label, short } = statusOf(server);
  if (label === 'Connected') return `${formatCount(ticked)} of ${formatCount(items.length)}`;
  if (label !== 'Not connected') return short ?? label;
  return (
    <Button size="small" tabIndex={-1} aria-label={`Connect ${server.name}`} onClick={() => connect(server.name)}>
      Connect
    </Button>
  );
}

interface PickerProps {
  name: string;
  toolset: Toolset;
  kind: PickKind;
  offers: Offer[];
  focus?: Focus;
  onKind: (kind: PickKind) => void;
  onFocus: (focus: Focus) => void;
}

/** Every server of the workspace and what it offers, to tick. */
export function Picker({ name, toolset, kind, offers, focus, onKind, onFocus }: PickerProps): ReactNode {
  const [filter, setFilter] = useState('');
  const [folded, setFolded] = useState<string[]>([]);
  const shown = useMemo(() => offers.map((offer) => ({ offer, items: matching(offer, filter) })), [offers, filter]);
  const rows = useMemo(
    () =>
      shown.flatMap(({ offer, items }): Row[] => [
        { offer },
        ...(folded.includes(offer.server.name) ? [] : items.map((item) => ({ offer, item }))),
      ]),
    [shown, folded],
  );
  const ticked = useMemo(() => {
    const pairs = offers.map(({ server, items }) => {
      const isTicked = tickedBy(selectionOf(toolset, server.name, kind));
      const readOnly = kind === 'tools' && settingsOf(toolset, server.name)?.readOnly;
      const served = items.filter(({ id, hint }) => isTicked(id) && (!readOnly || hint === 'read-only'));
      return [server.name, new Set(idsOf(served))] as const;
    });
    return new Map(pairs);
  }, [offers, toolset, kind]);
  const selected = rows.findIndex(({ offer, item }) => offer.server.name === focus?.server && item?.id === focus.id);

  const isTicked = ({ offer: { server }, item }: Row): boolean =>
    Boolean(item ? ticked.get(server.name)?.has(item.id) : settingsOf(toolset, server.name));

  function toggle(row: Row): void {
    const { offer, item } = row;
    const server = offer.server.name;
    if (!item) {
      const settings = settingsOf(toolset, server);
      const path = ['servers', server];
      attempt(settings ? removeMember(name, server, settings) : saveEdits(name, { path, value: {} }));
    } else if (!barOf(toolset, server, kind, item)) {
      const change = (selection: Selection): Selection =>
        isTicked(row) ? untick(selection, [item.id], idsOf(offer.items)) : tick(selection, [item.id]);
      attempt(saveEdits(name, ...selectionEdits(toolset, server, kind, change)));
    }
  }

  /** With a filter, only what matches it. */
  async function setAll(isOn: boolean): Promise<void> {
    const touched = shown.filter(({ items }) => items.length > 0);
    const edits = touched.flatMap(({ offer, items }) =>
      selectionEdits(toolset, offer.server.name, kind, (selection) => {
        if (!filter.trim()) return isOn ? tickAll(selection) : untickAll(selection);
        return isOn ? tick(selection, idsOf(items)) : untick(selection, idsOf(items), idsOf(offer.items));
      }),
    );
    if (edits.length === 0) return;
    const before = touched.map(({ offer: { server } }) => ({
      path: ['servers', server.name],
      value: settingsOf(toolset, server.name),
    }));
    await saveEdits(name, ...edits);
    const action = { label: 'Undo', run: () => saveEdits(name, ...before) };
    toast(`${isOn ? 'Ticked' : 'Unticked'} the ${filter.trim() && 'matching '}${kind}`, { action });
  }

  function fold(server: string, isFolded: boolean): void {
    setFolded([...folded.filter((other) => other !== server), ...(isFolded ? [server] : [])]);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[selected];
    if (!row || ![' ', 'ArrowLeft', 'ArrowRight'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === ' ') return toggle(row);
    onFocus({ server: row.offer.server.name });
    fold(row.offer.server.name, event.key === 'ArrowLeft');
  }

  function draw(row: Row): ReactNode {
    const { offer, item } = row;
    const server = offer.server.name;
    const box = { checked: isTicked(row), onChange: () => toggle(row) };
    if (!item) {
      const isFolded = folded.includes(server);
      return (
        <>
          <IconButton
            icon={isFolded ? ChevronRight : ChevronDown}
            label={`${isFolded ? 'Unfold' : 'Fold'} ${server}`}
            tabIndex={-1}
            className={cx('-mx-1.5', offer.items.length === 0 && 'invisible')}
            onClick={() => fold(server, !isFolded)}
          />
          <Tick label={`Include ${server}`} {...box} />
          <span className="flex-1 truncate font-semibold">{server}</span>
          <span className="text-muted text-xs tabular-nums">
            <Standing offer={offer} ticked={ticked.get(server)?.size ?? 0} />
          </span>
        </>
      );
    }
    const bar = barOf(toolset, server, kind, item);
    const isEdited = kind === 'tools' && Object.hasOwn(settingsOf(toolset, server)?.tools ?? {}, item.id);
    return (
      <>
        <span className="w-3 shrink-0" />
        <Tick label={`Include ${item.id} of ${server}`} disabled={Boolean(bar)} {...box} />
        <code className={cx('flex-1 truncate', !box.checked && 'text-muted')}>{item.id}</code>
        {isEdited && <span className="text-accent text-xs">edited</span>}
        <span className="max-w-[45%] truncate text-muted text-xs tabular-nums">
          {bar ?? (item.tokens && formatTokens(item.tokens))}
        </span>
      </>
    );
  }

  function nameOf(row: Row): string {
    const { offer, item } = row;
    return `${item ? `${item.id} of ` : ''}${offer.server.name}, ${isTicked(row) ? 'included' : 'left out'}`;
  }

  return (
    <>
      <div className="flex flex-col gap-2 p-2">
        <div className="flex items-center">
          <Segmented label="Kind" className="mr-auto" options={KINDS} value={kind} onChange={onKind} />
          <Button size="small" variant="ghost" onClick={() => attempt(setAll(true))}>
            All
          </Button>
          <Button size="small" variant="ghost" onClick={() => attempt(setAll(false))}>
            None
          </Button>
        </div>
        <Input
          type="search"
          aria-label={`Filter ${kind}`}
          placeholder={`Filter ${kind}`}
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      </div>
      <div role="presentation" className="flex min-h-0 flex-1 flex-col" onKeyDown={onKeyDown}>
        <VirtualList
          label={`Available ${kind}`}
          className="px-2 pb-2"
          count={rows.length}
          selected={selected}
          onSelect={(at) => onFocus({ server: (rows[at] as Row).offer.server.name, id: rows[at]?.item?.id })}
          nameOf={(at) => nameOf(rows[at] as Row)}
        >
          {(at) => draw(rows[at] as Row)}
        </VirtualList>
      </div>
    </>
  );
}
