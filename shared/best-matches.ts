import { literalPattern } from './document/find.ts';

/**
 * The items that hold every word of the query, in any case. An exact name comes first, then names that start with the
 * query, then names that hold its words, then items that have some of them only in their details.
 */
export function bestMatches<Item>(
  items: Item[],
  query: string,
  nameOf: (item: Item) => string,
  detailsOf: (item: Item) => string[],
): Item[] {
  const wanted = literalPattern(query.trim());
  if (wanted === '') return items;
  // Patterns need no copy of the list in lower case, which takes longer to make than many searches.
  const start = new RegExp(`^${wanted}`, 'i');
  const words = wanted.split(/\s+/).map((word) => new RegExp(word, 'i'));
  const { length } = query.trim();
  const [exact, starting, named, rest]: [Item[], Item[], Item[], Item[]] = [[], [], [], []];
  for (const item of items) {
    const name = nameOf(item);
    if (words.every((word) => word.test(name))) {
      if (!start.test(name)) named.push(item);
      else (name.length === length ? exact : starting).push(item);
    } else if (words.every((word) => word.test(name) || detailsOf(item).some((text) => word.test(text)))) {
      rest.push(item);
    }
  }
  return exact.concat(starting, named, rest);
}
