/** Choices that depend on a seed alone. */

/** Gives a whole number from 0 up to, but not including, `below`. */
export type Random = (below: number) => number;

export function seededRandom(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

export function pick<Item>(random: Random, items: readonly Item[]) {
  return items[random(items.length)] as Item;
}
