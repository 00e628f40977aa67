/** The index of the last offset that is at most `target`; -1 if there is none. */
export function floorIndex(offsets: readonly number[], target: number): number {
  let low = 0;
  let high = offsets.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (offsets[middle]! <= target) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
