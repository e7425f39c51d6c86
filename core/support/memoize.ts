/** Computes each result on first use, so that a run pays only for the targets that it meets. */
export function memoize<Key, Result extends object>(compute: (key: Key) => Result): (key: Key) => Result {
  return remembering(new Map(), compute);
}

/** For keys that come and go, such as programs: a result lasts only as long as its key. */
export function memoizeWeakly<Key extends object, Result extends object>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  return remembering(new WeakMap(), compute);
}

function remembering<Key, Result>(
  results: { get(key: Key): Result | undefined; set(key: Key, result: Result): void },
  compute: (key: Key) => Result,
): (key: Key) => Result {
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      result = compute(key);
      results.set(key, result);
    }
    return result;
  };
}
