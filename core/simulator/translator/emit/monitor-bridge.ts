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
import { highWord } from './scalar-operations';
import type { ArrayPlace } from './scalars';

const MOST_LANES = 64;
const ZEROS = new Uint32Array(MOST_LANES);

export class MonitorBridge {
  private wave = 0;
  private storedArrays: readonly ArrayPlace[] = [];
  private readonly access: WatchedAccess = {
    pc: 0,
    kind: 'load',
    space: 'global',
    bytes: 0,
    laneCount: 0,
    lanes: new Uint8Array(MOST_LANES),
    lowWords: new Uint32Array(MOST_LANES),
    highWords: new Uint32Array(MOST_LANES),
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
    if (this.monitor.watches(pc)) return [tell(this.before), body, tell(this.after)];
    return [when(i32.load(wave, WaveField.isWatched), tell(this.before)), body];
  }

  /** The i64 values travel as words, which need no allocation. */
  announce(module: ModuleBuilder, wave: Code, site: Code, addend: Code, mask: Code = i64.const(1n)): Code {
    const hook = module.import(this.reportAccess, ['i32', 'i32', 'i32', 'i32', 'i32', 'i32']);
    return call(hook, wave, site, i32.wrap(addend), highWord(addend), i32.wrap(mask), highWord(mask));
  }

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
    const { access } = this;
    const interest = this.monitor.interest();
    if (interest === 'none') return;
    const { kind, space, parts, addressArrays } = this.host.site(siteNumber);
    if (interest === 'shared' && space === 'scratch') return;
    this.wave = wave >>> 0;
    const highs = this.wordsOf(addressArrays[1]);
    const privateHigh = Aperture.private - addendHigh;
    const mayBeSkipped = interest === 'shared' && space === 'flat';
    if (mayBeSkipped && allEqual(highs, maskLow, 0, privateHigh) && allEqual(highs, maskHigh, 32, privateHigh)) return;
    const lows = this.wordsOf(addressArrays[0]);
    const count = listLanes(access.lanes, listLanes(access.lanes, 0, maskLow, 0), maskHigh, 32);
    for (const { pc, offset, bytes, arrays } of parts) {
      const start = (addendLow >>> 0) + offset;
      for (let position = 0; position < count; position++) {
        const lane = access.lanes[position] ?? 0;
        const low = start + (lows[lane] ?? 0);
        access.lowWords[position] = low;
        access.highWords[position] = addendHigh + (highs[lane] ?? 0) + (low < 2 ** 32 ? 0 : Math.floor(low / 2 ** 32));
      }
      access.pc = pc;
      access.kind = kind;
      access.space = space;
      access.bytes = bytes;
      access.laneCount = count;
      this.storedArrays = kind === 'store' ? arrays : [];
      this.monitor.access(this.wave, access);
    }
  };

  private wordsOf(array: ArrayPlace | undefined): Uint32Array {
    return array ? this.memory.words(wordIn(array, this.wave, 0), MOST_LANES) : ZEROS;
  }
}

/** Appends the lanes of 32 mask bits to the first `count` entries of `lanes`, and gives the new count. */
function listLanes(lanes: Uint8Array, count: number, mask: number, firstLane: number): number {
  let end = count;
  for (let rest = mask; rest !== 0; rest &= rest - 1) lanes[end++] = firstLane + 31 - Math.clz32(rest & -rest);
  return end;
}

/** In the lanes of 32 mask bits. */
function allEqual(words: Uint32Array, mask: number, firstLane: number, value: number): boolean {
  for (let lane = firstLane, rest = mask; rest !== 0; lane++, rest >>>= 1) {
    if (words[lane] !== value && (rest & 1) === 1) return false;
  }
  return true;
}
