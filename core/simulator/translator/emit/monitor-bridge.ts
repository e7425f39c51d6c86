/** The calls from compiled code to a monitor. */
import { Aperture } from '../../../isa/registers';
import { WaveField } from '../../layout';
import type { MemoryView } from '../memory/view';
import type { Monitor, WatchedAccess } from '../engine';
import type { Code } from '../wasm/code';
import { call, when } from '../wasm/control';
import { i32, i64 } from '../wasm/instructions';
import type { ModuleBuilder } from '../wasm/module';
import { type HostBridge, wordIn } from './host-bridge';
import { LaneRuns, MOST_LANES, NO_ARRAY } from './lane-runs';
import { highWord } from './scalar-operations';
import type { ArrayPlace } from './scalars';

const NO_ARRAYS: readonly ArrayPlace[] = [];

/** The parts of a load are told together, as far as their runs fit. */
const MOST_RUNS = 256;

export class MonitorBridge {
  private wave = 0;
  /** All of memory, as far as it has been needed. */
  private words: Int32Array = new Int32Array();
  private storedArrays: readonly ArrayPlace[] = NO_ARRAYS;
  private readonly runs = new LaneRuns();
  private readonly access: WatchedAccess = {
    pc: 0,
    kind: 'load',
    space: 'global',
    bytes: 0,
    runCount: 0,
    lanes: new Uint8Array(MOST_RUNS),
    laneCounts: new Uint8Array(MOST_RUNS),
    lowWords: new Uint32Array(MOST_RUNS),
    highWords: new Uint32Array(MOST_RUNS),
    storedWord: (lane, word) => {
      const array = this.storedArrays[word];
      return array && this.memory.word(wordIn(array, this.wave, lane));
    },
  };

  constructor(
    private readonly monitor: Monitor,
    private readonly host: HostBridge,
    private readonly memory: MemoryView,
  ) {}

  /** An instruction's code with the monitor's calls around it. */
  around(module: ModuleBuilder, wave: Code, pc: number, body: Code): Code {
    const tell = (hook: typeof this.before): Code => call(module.import(hook, ['i32', 'i32']), wave, i32.const(pc));
    return [
      when(this.isWatching(wave, [pc]), tell(this.before)),
      body,
      this.monitor.watches(pc) ? tell(this.after) : [],
    ];
  }

  /** Whether the monitor must now be told before any of these instructions. */
  isWatching(wave: Code, pcs: readonly number[]): Code {
    const mask = pcs.reduce((all, pc) => all | this.monitor.registerMask(pc), 0);
    return mask === 0 ? i32.const(0) : i32.and(i32.load(wave, WaveField.watchedRegisters), i32.const(mask));
  }

  /** The i64 values travel as words, which need no allocation. */
  announce(module: ModuleBuilder, wave: Code, site: Code, addend: Code, mask: Code = i64.const(1n)): Code {
    const hook = module.import(this.reportAccess, ['i32', 'i32', 'i32', 'i32', 'i32', 'i32']);
    return call(hook, wave, site, i32.wrap(addend), highWord(addend), i32.wrap(mask), highWord(mask));
  }

  /** Gives whether the run is to end after the jump. */
  reportJump(module: ModuleBuilder, pc: number, target: Code): Code {
    return call(module.import(this.jump, ['i32', 'i32'], ['i32']), i32.const(pc), target);
  }

  private readonly jump = (pc: number, target: number): number =>
    this.monitor.jumps?.(pc >>> 0, target >>> 0) ? 1 : 0;

  private readonly before = (wave: number, pc: number): void => {
    this.memory.setWord((wave >>> 0) + WaveField.pc, pc);
    this.monitor.before(wave >>> 0, pc >>> 0);
  };

  private readonly after = (wave: number, pc: number): void => this.monitor.after(wave >>> 0, pc >>> 0);

  private readonly reportAccess = (
    wave: number,
    siteNumber: number,
    addendLow: number,
    addendHigh: number,
    maskLow: number,
    maskHigh: number,
  ): void => {
    const { access, runs } = this;
    const interest = this.monitor.interest();
    if (interest === 'none') return;
    const { kind, space, parts, addressArrays } = this.host.site(siteNumber);
    if (interest === 'shared' && space === 'scratch') return;
    this.wave = wave >>> 0;
    runs.lowArray = this.indexOf(addressArrays[0]);
    runs.highArray = this.indexOf(addressArrays[1]);
    runs.skippedHigh = interest === 'shared' && space === 'flat' ? (Aperture.private - addendHigh) | 0 : undefined;
    runs.dropsRepeats = kind === 'load';
    access.kind = kind;
    access.space = space;
    access.bytes = 0;
    access.runCount = 0;
    for (const { pc, offset, bytes, arrays } of parts) {
      if (kind !== 'load' || bytes !== access.bytes || access.runCount + runs.count > MOST_RUNS) this.flush();
      if (bytes !== access.bytes) runs.find(this.words, maskLow, maskHigh, bytes);
      access.pc = pc;
      access.bytes = bytes;
      this.storedArrays = kind === 'store' ? arrays : NO_ARRAYS;
      this.appendRuns((addendLow >>> 0) + offset, addendHigh);
    }
    this.flush();
  };

  private appendRuns(addendLow: number, addendHigh: number): void {
    const { access, runs } = this;
    for (let run = 0; run < runs.count; run++) {
      const low = addendLow + ((runs.lows[run] ?? 0) >>> 0);
      const place = access.runCount++;
      access.lanes[place] = runs.lanes[run] ?? 0;
      access.laneCounts[place] = runs.laneCounts[run] ?? 0;
      access.lowWords[place] = low;
      access.highWords[place] = addendHigh + (runs.highs[run] ?? 0) + (low < 2 ** 32 ? 0 : Math.floor(low / 2 ** 32));
    }
  }

  private flush(): void {
    if (this.access.runCount === 0) return;
    this.memory.setWord(this.wave + WaveField.pc, this.access.pc);
    this.monitor.access(this.wave, this.access);
    this.access.runCount = 0;
  }

  private indexOf(array: ArrayPlace | undefined): number {
    if (!array) return NO_ARRAY;
    const index = wordIn(array, this.wave, 0) >>> 2;
    if (index + MOST_LANES > this.words.length) {
      this.words = new Int32Array(this.memory.words(index * 4, MOST_LANES).buffer);
    }
    return index;
  }
}
