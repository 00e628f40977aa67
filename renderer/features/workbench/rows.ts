import type { Listing, ListKind } from '../../../shared/mcp/types.ts';
import type { ItemSummary } from '../../../shared/pool/item-summary.ts';

export interface Row {
  kind: ListKind;
  item: ItemSummary;
  /** Another item of the list has the same name or URI. */
  isDuplicate: boolean;
  /** In lower case, for the filter. */
  name: string;
  text: string;
}

export function rowsOf(kind: ListKind, listing: Listing<ItemSummary> | undefined): Row[] {
  const firsts = new Map<string, Row>();
  return (listing?.items ?? []).map((item) => {
    const first = firsts.get(item.id);
    const text = `${item.name} ${item.id} ${item.description}`.toLowerCase();
    const row = { kind, item, isDuplicate: first !== undefined, name: item.name.toLowerCase(), text };
    if (first) first.isDuplicate = true;
    else firsts.set(item.id, row);
    return row;
  });
}

/** The rows that hold every word: an exact name first, then other names, then URIs and descriptions. */
export function filterRows(rows: Row[], filter: string): Row[] {
  const wanted = filter.trim().toLowerCase();
  if (wanted === '') return rows;
  const words = wanted.split(/\s+/);
  const [exact, byName, byText]: [Row[], Row[], Row[]] = [[], [], []];
  for (const row of rows) {
    if (row.name === wanted) exact.push(row);
    else if (words.every((word) => row.name.includes(word))) byName.push(row);
    else if (words.every((word) => row.text.includes(word))) byText.push(row);
  }
  return exact.concat(byName, byText);
}
