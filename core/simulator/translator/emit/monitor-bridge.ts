/** The calls from compiled code to a monitor. */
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

export class MonitorBridge {
  private wave = 0;
  private storedArrays: readonly ArrayPlace[] = [];
  private readonly access: WatchedAccess = {
    pc: 0,
    kind: 'load',
    space: 'global',
    bytes: 0,
    laneCount: 0,
    lanes: new Uint8Array(64),
    lowWords: new Uint32Array(64),
    highWords: new Uint32Array(64),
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
    const { access, memory } = this;
    const { kind, space, parts, addressArrays } = this.host.site(siteNumber);
    const [lowArray, highArray] = addressArrays;
    this.wave = wave >>> 0;
    for (const { pc, offset, bytes, arrays } of parts) {
      let count = 0;
      for (let lane = 0; lane < (maskHigh === 0 ? 32 : 64); lane++) {
        if (((lane < 32 ? maskLow : maskHigh) & (1 << lane)) === 0) continue;
        const low = (addendLow >>> 0) + offset + (lowArray ? memory.word(wordIn(lowArray, this.wave, lane)) : 0);
        const high = addendHigh + (highArray ? memory.word(wordIn(highArray, this.wave, lane)) : 0);
        access.lanes[count] = lane;
        access.lowWords[count] = low;
        access.highWords[count++] = high + Math.floor(low / 2 ** 32);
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
}
