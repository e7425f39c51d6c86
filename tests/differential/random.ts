import { createHash } from 'node:crypto';

/** A stream of choices that depends on its seed alone. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: number) {}

  bytes(count: number) {
    return createHash('shake128', { outputLength: count })
      .update(`${this.seed} ${this.draws++}`)
      .digest();
  }

  /** From 0 up to, but not including, `limit`. */
  below(limit: number) {
    return this.bytes(4).readUInt32LE() % limit;
  }

  between(least: number, most: number) {
    return least + this.below(most - least + 1);
  }

  pick<Choice>(choices: readonly Choice[]) {
    return choices[this.below(choices.length)]!;
  }

  /** Calls one of the functions. */
  either<Result>(...choices: (() => Result)[]) {
    return this.pick(choices)();
  }
}
