/** The first number below `end` that fails a test, given that all which pass it come first; or else `end`. */
export function partitionPoint(end: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, end];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
