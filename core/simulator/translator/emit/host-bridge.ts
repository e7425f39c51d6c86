/** The TypeScript functions that compiled code calls when it can't go on by itself. */
import { Aperture } from '../../../isa/registers';
import type { AddressSpace, HostAction } from '../../../isa/semantics/effect';
import { interleavedOffset, SWIZZLED_SCRATCH_APERTURE, WaveField } from '../../layout';
import type { EngineHost, LaneAccess } from '../engine';
import type { MemoryView } from '../memory/view';
import type { Callee } from '../wasm/code';
import type { ModuleBuilder } from '../wasm/module';
import type { ArrayPlace } from './scalars';
import type { Workspace } from './workspace';

/** A memory access in compiled code. It holds no graph nodes, since it outlives the translation. */
export interface Site {
  readonly kind: LaneAccess['kind'];
  readonly space: AddressSpace;
  /** The varying part's low and high words, as far as there are any. */
  readonly addressArrays: readonly ArrayPlace[];
  readonly parts: readonly SitePart[];
}

interface SitePart {
  readonly pc: number;
  readonly offset: number;
  readonly bytes: number;
  /** One for each word that is loaded or stored. */
  readonly arrays: readonly ArrayPlace[];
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

  addSite(site: Site): number {
    return this.sites.push(site) - 1;
  }

  site(number: number): Site {
    const site = this.sites[number];
    if (!site) throw new Error(`there is no access site ${number}`);
    return site;
  }

  /** By lane, with none for those outside the mask. */
  laneAddresses(wave: number, siteNumber: number, addend: bigint, mask: bigint): (bigint | undefined)[] {
    const { addressArrays } = this.site(siteNumber);
    const addressOf = (lane: number): bigint =>
      addressArrays.reduce(
        (sum, array, word) => sum + (BigInt(this.memory.word(wordIn(array, wave >>> 0, lane))) << BigInt(32 * word)),
        addend,
      );
    return Array.from({ length: this.workspace.waveSize }, (_, lane) =>
      (mask >> BigInt(lane)) & 1n ? addressOf(lane) : undefined,
    );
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

  /** `(wave, site, addend, mask)`: does a load or a store. For an atomic it only finds the linear addresses. */
  accessLanes(module: ModuleBuilder): Callee {
    return module.import(this.runLaneAccess, ['i32', 'i32', 'i64', 'i64']);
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

  private readonly runLaneAccess = (signedWave: number, siteNumber: number, addend: bigint, mask: bigint): void => {
    const wave = signedWave >>> 0;
    const site = this.site(siteNumber);
    const lanes = this.laneAddresses(wave, siteNumber, addend, mask).flatMap((address, lane) =>
      address === undefined ? [] : { lane, address },
    );
    for (const part of site.parts) {
      // Every lane is checked before the first one stores.
      if (site.kind === 'store') for (const { lane, address } of lanes) this.locate(wave, site, part, lane, address);
      for (const { lane, address } of lanes) this.accessLane(wave, site, part, lane, address);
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

  private locate(wave: number, { kind, space }: Site, part: SitePart, lane: number | undefined, base: bigint): number {
    const address = BigInt.asUintN(space === 'lds' || space === 'scratch' ? 32 : 64, base + BigInt(part.offset));
    this.memory.setWord((wave >>> 0) + WaveField.pc, part.pc);
    return this.host.locate(wave >>> 0, { kind, space, lane, address, bytes: part.bytes });
  }

  private accessLane(wave: number, site: Site, part: SitePart, lane: number, base: bigint): void {
    const { memory, workspace } = this;
    const linear = this.locate(wave, site, part, lane, base);
    const aperture = Number((base + BigInt(part.offset)) >> 32n);
    const isPrivate = site.space === 'scratch' || (site.space === 'flat' && aperture === Aperture.private);
    if (site.kind === 'atomic') {
      if (isPrivate) this.host.fault(wave, `lane ${lane}'s atomic address is in private memory, which has no atomics`);
      memory.setWord(workspace.linearAddresses + lane * 4, linear);
      return;
    }
    // Buffer instructions access a dword at a time, and an unaligned one goes on in the lane's own next dword.
    const isInterleaved = isPrivate || (aperture === SWIZZLED_SCRATCH_APERTURE && part.bytes <= 4);
    const skew = linear % 4;
    for (const [word, array] of part.arrays.entries()) {
      const register = wordIn(array, wave, lane);
      if (site.kind === 'load') memory.setWord(register, 0);
      for (let byte = 0; byte < Math.min(part.bytes, 4); byte++) {
        const offset = word * 4 + byte;
        const place = isInterleaved
          ? linear - skew + interleavedOffset(skew + offset, workspace.waveSize)
          : linear + offset;
        if (site.kind === 'load') memory.copy(register + byte, place, 1);
        else memory.copy(place, register + byte, 1);
      }
    }
  }
}

/** The address of a lane's word in a lane array. */
export function wordIn({ isInWave, offset }: ArrayPlace, wave: number, lane: number): number {
  return (isInWave ? wave : 0) + offset + lane * 4;
}
