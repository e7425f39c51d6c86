/** The TypeScript functions that compiled code calls when it can't go on by itself. */
import type { AddressSpace, HostAction } from '../../../isa/semantics/effect';
import { WaveField } from '../../layout';
import type { EngineHost, LaneAccess } from '../engine';
import type { MemoryView } from '../memory/view';
import type { Callee } from '../wasm/code';
import type { ModuleBuilder } from '../wasm/module';
import type { Workspace } from './workspace';

/** A memory access in compiled code. It holds no graph nodes, since it outlives the translation. */
export interface Site {
  readonly kind: LaneAccess['kind'];
  readonly space: AddressSpace;
  readonly parts: readonly SitePart[];
}

interface SitePart {
  readonly pc: number;
  readonly offset: number;
  readonly bytes: number;
}

/** Addresses arrive from WebAssembly as signed numbers, hence the `>>> 0` on each. */
export class HostBridge {
  private readonly sites: Site[] = [];
  private readonly actions: ((wave: number) => void)[] = [];

  constructor(
    private readonly host: EngineHost,
    private readonly memory: MemoryView,
    private readonly workspace: Workspace,
  ) {}

  addSite({ kind, space, parts }: Site): number {
    return this.sites.push({ kind, space, parts: parts.map(({ pc, offset, bytes }) => ({ pc, offset, bytes })) }) - 1;
  }

  addAction(pc: number, effect: HostAction | { readonly kind: 'fault'; readonly message: string }): number {
    const action = (wave: number): void => {
      this.memory.setWord(wave + WaveField.pc, pc);
      if (effect.kind === 'fault') this.host.fault(wave, effect.message);
      else effect.run(this.host.waveAccess(wave));
    };
    return this.actions.push(action) - 1;
  }

  /** `(wave, action)` */
  act(module: ModuleBuilder): Callee {
    return module.import(this.runAction, ['i32', 'i32']);
  }

  /**
   * `(wave, site, addend, mask, lowWords, highWords or 0, results)`: does a load into the lane arrays
   * at `results`. For a store or an atomic it only finds the linear addresses.
   */
  accessLanes(module: ModuleBuilder): Callee {
    return module.import(this.runLaneAccess, ['i32', 'i32', 'i64', 'i64', 'i32', 'i32', 'i32']);
  }

  /** `(wave, site, address) → linear address` */
  accessScalar(module: ModuleBuilder): Callee {
    return module.import(this.runScalarAccess, ['i32', 'i32', 'i64'], ['i32']);
  }

  /** `(wave, site, lane or -1)` */
  misalignedAtomic(module: ModuleBuilder): Callee {
    return module.import(this.refuseAtomic, ['i32', 'i32', 'i32']);
  }

  private readonly runAction = (wave: number, action: number): void => this.actions[action]?.(wave >>> 0);

  private readonly runLaneAccess = (
    wave: number,
    siteNumber: number,
    addend: bigint,
    mask: bigint,
    lowWords: number,
    highWords: number,
    results: number,
  ): void => {
    const { memory, workspace } = this;
    const site = this.site(siteNumber);
    let array = results >>> 0;
    for (const part of site.parts) {
      for (let lane = 0; lane < workspace.waveSize; lane++) {
        if (((mask >> BigInt(lane)) & 1n) === 0n) continue;
        const wordIn = (words: number): bigint => (words === 0 ? 0n : BigInt(memory.word((words >>> 0) + lane * 4)));
        const linear = this.locate(wave, site, part, lane, addend + wordIn(lowWords) + (wordIn(highWords) << 32n));
        if (site.kind === 'load') this.loadWords(linear, part.bytes, array + lane * 4);
        else memory.setWord(workspace.linearAddresses + lane * 4, linear);
      }
      array += Math.ceil(part.bytes / 4) * workspace.arrayBytes;
    }
  };

  private readonly runScalarAccess = (wave: number, siteNumber: number, address: bigint): number => {
    const site = this.site(siteNumber);
    const { staging } = this.workspace;
    for (const part of site.parts) {
      const linear = this.locate(wave, site, part, undefined, address);
      if (site.kind !== 'load') return linear;
      this.memory.copy(staging + part.offset, linear, part.bytes);
    }
    return staging;
  };

  private readonly refuseAtomic = (wave: number, siteNumber: number, lane: number): void => {
    for (const { pc, bytes } of this.site(siteNumber).parts) {
      this.memory.setWord((wave >>> 0) + WaveField.pc, pc);
      const whose = lane < 0 ? 'the' : `lane ${lane}'s`;
      this.host.fault(wave >>> 0, `${whose} atomic address is not a multiple of ${bytes}`);
    }
  };

  private site(number: number): Site {
    const site = this.sites[number];
    if (!site) throw new Error(`there is no access site ${number}`);
    return site;
  }

  private locate(wave: number, { kind, space }: Site, part: SitePart, lane: number | undefined, base: bigint): number {
    const address = BigInt.asUintN(space === 'lds' || space === 'scratch' ? 32 : 64, base + BigInt(part.offset));
    this.memory.setWord((wave >>> 0) + WaveField.pc, part.pc);
    return this.host.locate(wave >>> 0, { kind, space, lane, address, bytes: part.bytes });
  }

  private loadWords(linear: number, bytes: number, destination: number): void {
    for (let word = 0; word * 4 < bytes; word++) {
      const place = destination + word * this.workspace.arrayBytes;
      this.memory.setWord(place, 0);
      this.memory.copy(place, linear + word * 4, Math.min(bytes, 4));
    }
  }
}
