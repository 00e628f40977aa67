import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import type { TrafficPage, TrafficRow } from '../../../shared/traffic/records.ts';
import { cx } from '../../components/class-names.ts';
import { indexAfterKey } from '../../components/virtual-list.tsx';
import { RowCells, rowTone } from './timeline-row.tsx';

const ROW_HEIGHT = 26;
/** Browsers limit an element's height, so past this the scrollbar moves more than a pixel for each pixel. */
const TALLEST = 15_000_000;
/** Rows are fetched in blocks, with one to spare on each side. */
const BLOCK = 40;

/** The first visible row, with a fraction, or `end` while the newest rows are followed. */
export type Position = number | 'end';

/** The rows to fetch for a position. */
export function rangeAt(position: Position): { start: number | 'end'; count: number } {
  const count = Math.ceil(screen.height / ROW_HEIGHT) + 3 * BLOCK;
  return { start: position === 'end' ? 'end' : Math.max(0, (Math.floor(position / BLOCK) - 1) * BLOCK), count };
}

interface TimelineProps {
  page: TrafficPage;
  position: Position;
  onMove: (position: Position) => void;
  selected?: number;
  onSelect: (row?: TrafficRow) => void;
  showServer: boolean;
  onOpenInForm: (row: TrafficRow) => void;
}

/** A list of any length, of which only `page` is known. Its cost does not depend on that length. */
export function Timeline({ page, position, onMove, selected, onSelect, ...cells }: TimelineProps): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  /** Where the scrollbar was last put or seen, to tell the user's scrolling from our own. */
  const knownTop = useRef(0);
  /** A row that a key moved to before it was fetched. */
  const wanted = useRef<number>(undefined);
  const [height, setHeight] = useState(0);
  const visible = height / ROW_HEIGHT;
  const lastFirst = Math.max(0, page.total - visible);
  const first = position === 'end' ? lastFirst : Math.min(position, lastFirst);
  const fullHeight = Math.min(page.total * ROW_HEIGHT, TALLEST);
  const travel = Math.max(1, fullHeight - height);
  const rowAt = (index: number): TrafficRow | undefined => page.rows[index - page.start];

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setHeight(element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    const top = (first / (lastFirst || 1)) * travel;
    const userMovedUp = element.scrollTop < Math.min(knownTop.current, element.scrollHeight - element.clientHeight) - 1;
    if (userMovedUp || Math.abs(top - knownTop.current) < 1) return;
    element.scrollTop = top;
    knownTop.current = element.scrollTop;
  }, [first, lastFirst, travel]);

  useLayoutEffect(() => {
    const row = rowAt(wanted.current ?? -1);
    if (!row) return;
    wanted.current = undefined;
    onSelect(row);
  });

  function onScroll(): void {
    const { scrollTop } = scroller.current as HTMLDivElement;
    if (scrollTop === knownTop.current) return;
    knownTop.current = scrollTop;
    onMove(scrollTop >= travel - 2 ? 'end' : (scrollTop / travel) * lastFirst);
  }

  function select(index: number): void {
    const row = rowAt(index);
    wanted.current = row ? undefined : index;
    if (row) onSelect(row);
    onMove(Math.min(index, Math.max(first, index + 1 - visible)));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') onSelect(undefined);
    const known = page.rows.findIndex((row) => row.id === selected);
    const from = known < 0 ? Math.min(page.total, Math.floor(first + visible)) : page.start + known;
    const next = indexAfterKey(event.key, wanted.current ?? from, page.total);
    if (next === undefined) return;
    event.preventDefault();
    select(next);
  }

  const top = Math.floor(first);
  const indexes = Array.from({ length: Math.min(Math.ceil(visible) + 1, page.total - top) }, (_, row) => top + row);
  return (
    <div
      ref={scroller}
      role="grid"
      tabIndex={0}
      aria-label="Timeline"
      aria-rowcount={page.total}
      aria-activedescendant={
        indexes.some((index) => rowAt(index)?.id === (selected ?? 0)) ? `${id}${selected}` : undefined
      }
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      className="group/list @container min-h-0 min-w-0 flex-1 overflow-y-auto text-sm tabular-nums [overflow-anchor:none] aria-[activedescendant]:outline-none"
    >
      <div style={{ height: fullHeight }}>
        <div className="sticky top-0 overflow-clip" style={{ height: Math.min(height, fullHeight) }}>
          {indexes.map((index) => {
            const row = rowAt(index);
            return (
              row && (
                <div
                  key={row.id}
                  id={`${id}${row.id}`}
                  role="row"
                  aria-rowindex={index + 1}
                  aria-selected={row.id === selected}
                  onClick={() => select(index)}
                  style={{ top: Math.round((index - first) * ROW_HEIGHT), height: ROW_HEIGHT }}
                  className={cx(
                    'absolute inset-x-0 flex select-none items-center gap-2.5 border-b pr-1 pl-3 -outline-offset-2 outline-accent hover:bg-hover aria-selected:bg-selected group-focus-visible/list:aria-selected:outline-2',
                    rowTone(row),
                  )}
                >
                  <RowCells row={row} {...cells} />
                </div>
              )
            );
          })}
        </div>
      </div>
    </div>
  );
}
