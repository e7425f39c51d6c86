/**
 * Learns how the lanes of a region's accesses lie, from a few samples as it runs. Once an access has run often,
 * the region is translated again with these *guesses*. They are checked on every use, so they change only speed.
 * Counts decide when, not clocks, so a run stays deterministic.
 */
import type { AddressSpace } from '../../isa/semantics/effect';
import type { HostBridge } from './emit/host-bridge';
import type { Workspace } from './emit/workspace';
import type { Access, Guess } from './flow/block';
import { commonPattern, type LaneAddresses } from './memory/pattern';
import type { MemoryView } from './memory/view';
import { type Window, windowAt } from './memory/windows';
import type { Code } from './wasm/code';
import { call, when } from './wasm/control';
import { i32 } from './wasm/instructions';
import type { ModuleBuilder } from './wasm/module';

/**
 * How many runs of an access come before each sample. Primes visit different waves and rounds of a loop,
 * and together they take about as long as translating does.
 */
const GAPS = [37, 53, 71, 101, 139, 197, 277, 389, 541, 761, 1063, 1489, 2081];
const FEWEST_SAMPLES = 3;
const MOST_SAMPLES = 3 * GAPS.length;

/** So many wrong guesses in a row mean that the kernel has changed its ways. */
const MISSES_FOR_DOUBT = 256;

interface History {
  /** The address of the number of runs until the next sample. From zero, that takes 2^32. */
  readonly countdown: number;
  readonly samples: { readonly addresses: LaneAddresses; readonly window: Window | undefined }[];
  /** How many gaps of the present round of sampling are over. */
  gapsDone: number;
  guess: Guess | undefined;
}

/** The code to run after a block's guesses were right, and after one was wrong. */
export interface Scoring {
  readonly hit: Code;
  readonly miss: Code;
}

export class RegionProfile {
  /** By `Access.key`. */
  private readonly histories = new Map<string, History>();
  /** By the number of the site that takes its samples. */
  private readonly sampled = new Map<number, History>();
  private readonly guessingBlocks: (readonly History[])[] = [];

  constructor(
    private readonly bridge: HostBridge,
    private readonly memory: MemoryView,
    private readonly workspace: Workspace,
    private readonly translateAgain: () => void,
  ) {}

  guessFor({ key }: Access): Guess | undefined {
    return this.histories.get(key)?.guess;
  }

  /** `siteArguments` are those of `HostBridge.accessLanes`. */
  sampling(module: ModuleBuilder, access: Access, site: number, siteArguments: Code): Code {
    const history = this.historyOf(access);
    this.sampled.set(site, history);
    const takeSample = module.import(this.takeSample, ['i32', 'i32', 'i64', 'i64']);
    return countDown(history.countdown, call(takeSample, siteArguments));
  }

  scoring(module: ModuleBuilder, accesses: readonly Access[]): Scoring {
    const countdown = this.counter(MISSES_FOR_DOUBT);
    const block = this.guessingBlocks.push(accesses.flatMap(({ key }) => this.histories.get(key) ?? [])) - 1;
    return {
      hit: i32.store(i32.const(0), countdown, i32.const(MISSES_FOR_DOUBT)),
      miss: countDown(countdown, call(module.import(this.doubt, ['i32']), i32.const(block))),
    };
  }

  private historyOf({ key }: Access): History {
    let history = this.histories.get(key);
    if (!history) {
      history = { countdown: this.counter(GAPS[0] ?? 0), samples: [], gapsDone: 0, guess: undefined };
      this.histories.set(key, history);
    }
    return history;
  }

  private counter(value: number): number {
    const address = this.workspace.allocate(4);
    this.memory.setWord(address, value);
    return address;
  }

  private readonly takeSample = (wave: number, site: number, addend: bigint, mask: bigint): void => {
    const history = this.sampled.get(site);
    if (!history || history.gapsDone === GAPS.length) return;
    history.samples.push(sampleOf(this.bridge.site(site).space, this.bridge.laneAddresses(wave, site, addend, mask)));
    this.waitFor(history, history.gapsDone + 1);
    if (history.gapsDone === GAPS.length) this.reviseGuesses();
  };

  /** The earlier samples still count, so an access that has changed gets no guess, and the others keep theirs. */
  private readonly doubt = (block: number): void => {
    for (const history of this.guessingBlocks[block] ?? []) {
      if (history.samples.length < MOST_SAMPLES) this.waitFor(history, 0);
    }
  };

  private waitFor(history: History, gap: number): void {
    history.gapsDone = gap;
    this.memory.setWord(history.countdown, GAPS[gap] ?? 0);
  }

  private reviseGuesses(): void {
    let hasNews = false;
    for (const history of this.histories.values()) {
      if (history.samples.length < FEWEST_SAMPLES) continue;
      const guess = guessFrom(history.samples);
      hasNews ||= JSON.stringify(guess) !== JSON.stringify(history.guess);
      history.guess = guess;
      this.waitFor(history, GAPS.length);
    }
    if (hasNews) this.translateAgain();
  }
}

function countDown(address: number, atZero: Code): Code {
  const count = i32.load(i32.const(0), address);
  return [i32.store(i32.const(0), address, i32.sub(count, i32.const(1))), when(i32.eqz(count), atZero)];
}

function sampleOf(space: AddressSpace, addresses: readonly (bigint | undefined)[]): History['samples'][number] {
  return {
    addresses: addresses.map((address) => (address === undefined ? undefined : Number(BigInt.asUintN(32, address)))),
    window: windowAt(space, addresses.find((address) => address !== undefined) ?? 0n),
  };
}

function guessFrom(samples: History['samples']): Guess | undefined {
  const window = samples[0]?.window;
  const pattern = commonPattern(samples.map(({ addresses }) => addresses));
  if (!window || !pattern || samples.some((sample) => sample.window !== window)) return undefined;
  // Private memory is interleaved, so there only equal addresses lie in a pattern.
  if (window === 'private' && pattern.spread > 0) return undefined;
  if (window === 'swizzled' && pattern.offsets.some((offset) => offset % 4 !== 0)) return undefined;
  return { pattern, window, isEverPartial: samples.some(({ addresses }) => addresses.includes(undefined)) };
}
