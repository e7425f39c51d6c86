/**
 * The quick check of a memory access. The first active lane picks a *window*: an allocation, the LDS
 * or the scratch. If every active lane lies in it, their linear addresses are one addition away.
 * Anything else is left to the host.
 */
import { Aperture } from '../../../isa/registers';
import type { AddressSpace } from '../../../isa/semantics/effect';
import { GLOBAL_APERTURE, PAGE_BITS, PAGE_TABLE, SWIZZLED_SCRATCH_APERTURE, WaveField } from '../../layout';
import type { ModuleContext } from '../emit/context';
import { highWord, pair } from '../emit/scalar-operations';
import { blend } from '../emit/vector-operations';
import { type Callee, type Code, Label } from '../wasm/code';
import { block, branch, either, returns, select, when } from '../wasm/control';
import { i32, i32x4, i64, v128 } from '../wasm/instructions';
import type { Local, Locals } from '../wasm/locals';
import { allLanes, eachChunk } from './lane-loops';

/** How the addresses of each four lanes lie. */
export const Shape = { unresolved: 0, scattered: 1, equal: 2, adjacent: 3 } as const;

/**
 * `(wave, addend: i64, span, mask: i64, lowWords, highWords?) → Shape`. Unless that is `unresolved`,
 * the workspace has every lane's linear address; an inactive lane has one that is safe to read.
 */
export function resolveLanes(context: ModuleContext, space: AddressSpace, hasHighWords: boolean): Callee {
  return context.module.function(`resolve ${space} ${hasHighWords}`, ['i32'], (locals) =>
    new Resolver(context, locals, space, hasHighWords).body(),
  );
}

/** `(address: i64, span) → linear address`, or 0 if the bytes are not all in one allocation. */
export function resolveScalar({ module }: ModuleContext): Callee {
  return module.function('resolve scalar', ['i32'], (locals) => {
    const address = locals.parameter('i64');
    const span = locals.parameter('i32');
    const linear = i32.wrap(address.get);
    const end = i64.extendU(i32.load(pageEntry(linear), PAGE_TABLE + 4));
    const fits = i64.leU(i64.add(i64.extendU(linear), i64.extendU(span.get)), end);
    return select(i32.and(fits, i32.eq(highWord(address.get), i32.const(GLOBAL_APERTURE))), linear, i32.const(0));
  });
}

const pageEntry = (linear: Code): Code => i32.shl(i32.shrU(linear, i32.const(PAGE_BITS)), i32.const(3));

const minU = (a: Code, b: Code): Code => select(i32.ltU(a, b), a, b);

const GIVE_UP = returns(i32.const(Shape.unresolved));

type WindowKind = 'global' | 'lds' | 'scratch' | 'swizzled';

const APERTURES: Record<WindowKind, number> = {
  global: GLOBAL_APERTURE,
  lds: Aperture.shared,
  scratch: Aperture.private,
  swizzled: SWIZZLED_SCRATCH_APERTURE,
};

const WINDOWS: Record<AddressSpace, readonly WindowKind[]> = {
  global: ['global', 'swizzled'],
  flat: ['global', 'scratch', 'lds'],
  lds: ['lds'],
  scratch: ['scratch'],
};

class Resolver {
  private readonly wave: Local;
  private readonly addend: Local;
  private readonly span: Local;
  private readonly mask: Local;
  private readonly lowWords: Local;
  private readonly highWords: Local | undefined;
  /** The first active lane's address words, its aperture, and its position in the window. */
  private readonly firstLow: Local;
  private readonly firstHigh: Local;
  private readonly aperture: Local;
  private readonly position: Local;
  /** Where the window starts in linear memory, and the last position at which the access fits. */
  private readonly base: Local;
  private readonly lastPosition: Local;
  private readonly hasApertures: boolean;

  constructor(
    private readonly context: ModuleContext,
    private readonly locals: Locals,
    private readonly space: AddressSpace,
    hasHighWords: boolean,
  ) {
    this.wave = locals.parameter('i32');
    this.addend = locals.parameter('i64');
    this.span = locals.parameter('i32');
    this.mask = locals.parameter('i64');
    this.lowWords = locals.parameter('i32');
    this.highWords = hasHighWords ? locals.parameter('i32') : undefined;
    this.firstLow = locals.local('i32');
    this.firstHigh = locals.local('i32');
    this.aperture = locals.local('i32');
    this.position = locals.local('i32');
    this.base = locals.local('i32');
    this.lastPosition = locals.local('i32');
    this.hasApertures = space === 'global' || space === 'flat';
  }

  body(): Code {
    const windows = WINDOWS[this.space];
    const found = new Label();
    const shape = this.locals.local('i32');
    return [
      this.readFirstLane(),
      block(
        found,
        windows.map((kind) => this.ifIn(kind, this.openWindow(kind), branch(found))),
        GIVE_UP,
      ),
      when(i32.ltU(this.lastPosition.get, this.position.get), GIVE_UP),
      this.hasApertures ? this.excludeWrapping() : [],
      either(
        i64.eq(this.mask.get, allLanes(this.context)),
        shape.set(this.checkLanes(() => undefined)),
        shape.set(this.checkLanes((offset) => this.maskVector(offset))),
      ),
      windows.includes('scratch') ? this.ifIn('scratch', this.toPrivateMemory(this.plainScratch)) : [],
      windows.includes('swizzled') ? this.ifIn('swizzled', this.toPrivateMemory(this.unswizzled)) : [],
      shape.get,
    ];
  }

  private ifIn(kind: WindowKind, ...body: Code[]): Code {
    return this.hasApertures ? when(i32.eq(this.aperture.get, i32.const(APERTURES[kind])), body) : body;
  }

  private field(offset: number): Code {
    return i32.load(this.wave.get, offset);
  }

  private readFirstLane(): Code {
    const first = i32.shl(i32.wrap(i64.ctz(this.mask.get)), i32.const(2));
    const address = this.locals.local('i64');
    return [
      this.firstLow.set(i32.load(i32.add(this.lowWords.get, first))),
      this.highWords ? this.firstHigh.set(i32.load(i32.add(this.highWords.get, first))) : [],
      address.set(i64.add(this.addend.get, pair(this.firstLow.get, this.firstHigh.get))),
      this.aperture.set(highWord(address.get)),
      this.position.set(i32.wrap(address.get)),
    ];
  }

  private openWindow(kind: WindowKind): Code {
    const { position, base, lastPosition, span } = this;
    const withSize = (size: Code): Code => [
      when(i32.ltU(lastPosition.tee(size), span.get), GIVE_UP),
      lastPosition.set(i32.sub(lastPosition.get, span.get)),
    ];
    switch (kind) {
      case 'global':
        return [
          base.set(i32.load(pageEntry(position.get), PAGE_TABLE)),
          withSize(i32.sub(i32.load(pageEntry(position.get), PAGE_TABLE + 4), base.get)),
          position.set(i32.sub(position.get, base.get)),
        ];
      case 'lds':
        return [base.set(this.field(WaveField.ldsBase)), withSize(this.field(WaveField.ldsBytes))];
      case 'scratch':
        return withSize(this.field(WaveField.scratchBytes));
      case 'swizzled':
        return [
          // Swizzled dwords are neighbours in no lane's memory.
          when(i32.ltU(i32.const(4), span.get), GIVE_UP),
          withSize(i32.mul(this.field(WaveField.scratchBytes), i32.const(this.context.workspace.waveSize))),
        ];
    }
  }

  /** Lanes are compared by their low words alone, so this shrinks the window to where those don't wrap. */
  private excludeWrapping(): Code {
    const { position, base, lastPosition, firstLow } = this;
    const before = this.locals.local('i32');
    const after = minU(i32.sub(lastPosition.get, position.get), i32.xor(firstLow.get, i32.const(-1)));
    return [
      before.set(minU(position.get, firstLow.get)),
      lastPosition.set(i32.add(before.get, after)),
      base.set(i32.add(base.get, i32.sub(position.get, before.get))),
      position.set(before.get),
    ];
  }

  private maskVector(offset: number): Code {
    const bits = i32.and(i32.wrap(i64.shrU(this.mask.get, i64.const(BigInt(offset / 4)))), i32.const(0xf));
    return v128.load(i32.shl(bits, i32.const(4)), this.context.workspace.maskVectors);
  }

  /** Stores the linear addresses and gives their shape, or gives up. */
  private checkLanes(maskAt: (offset: number) => Code | undefined): Code {
    const { workspace } = this.context;
    const vector = (): Local => this.locals.local('v128');
    const [firstLow, firstHigh, origin, base, steps] = [vector(), vector(), vector(), vector(), vector()];
    const [position, distance, furthest, stray, unequal, apart] = [
      vector(),
      vector(),
      vector(),
      vector(),
      vector(),
      vector(),
    ];
    const gather = (flags: Local, more: Code): Code => flags.set(v128.or(flags.get, more));

    const check = (offset: number): Code => {
      const mask = maskAt(offset);
      const low = v128.load(this.lowWords.get, offset);
      const otherHigh = this.highWords && v128.xor(v128.load(this.highWords.get, offset), firstHigh.get);
      return [
        position.set(i32x4.sub(mask ? blend(this.context, mask, low, firstLow.get) : low, origin.get)),
        furthest.set(i32x4.maxU(furthest.get, position.get)),
        otherHigh ? gather(stray, mask ? v128.and(otherHigh, mask) : otherHigh) : [],
        distance.set(i32x4.sub(position.get, i32x4.shuffle(position.get, position.get, [0, 0, 0, 0]))),
        gather(unequal, distance.get),
        gather(apart, v128.xor(distance.get, steps.get)),
        v128.store(i32.const(0), workspace.linearAddresses + offset, i32x4.add(position.get, base.get)),
      ];
    };
    const ifNone = (flags: Local, shape: number, otherwise: Code): Code =>
      select(v128.anyTrue(flags.get), otherwise, i32.const(shape));
    return [
      firstLow.set(i32x4.splat(this.firstLow.get)),
      firstHigh.set(i32x4.splat(this.firstHigh.get)),
      origin.set(i32x4.splat(i32.sub(this.firstLow.get, this.position.get))),
      base.set(i32x4.splat(this.base.get)),
      steps.set(v128.load(i32.const(0), workspace.constant([0, 4, 8, 12]))),
      eachChunk(this.context, check),
      gather(stray, i32x4.ltU(i32x4.splat(this.lastPosition.get), furthest.get)),
      when(v128.anyTrue(stray.get), GIVE_UP),
      ifNone(apart, Shape.adjacent, ifNone(unequal, Shape.equal, i32.const(Shape.scattered))),
    ];
  }

  /** Replaces each position in a scratch window by its linear address. */
  private toPrivateMemory(place: (position: Local, offset: number) => { lane: Code; within: Code }): Code {
    const { linearAddresses } = this.context.workspace;
    const position = this.locals.local('v128');
    const laneBytes = i32x4.splat(this.field(WaveField.scratchBytes));
    const scratch = i32x4.splat(this.field(WaveField.scratchBase));
    const convert = (offset: number): Code => {
      const { lane, within } = place(position, offset);
      return [
        position.set(v128.load(i32.const(0), linearAddresses + offset)),
        v128.store(
          i32.const(0),
          linearAddresses + offset,
          i32x4.add(i32x4.add(scratch, within), i32x4.mul(lane, laneBytes)),
        ),
      ];
    };
    return [eachChunk(this.context, convert), returns(i32.const(Shape.scattered))];
  }

  private readonly plainScratch = (position: Local, offset: number): { lane: Code; within: Code } => ({
    lane: v128.load(i32.const(0), this.context.workspace.laneIds + offset),
    within: position.get,
  });

  private readonly unswizzled = (position: Local): { lane: Code; within: Code } => {
    const { waveSize } = this.context.workspace;
    const masked = (value: Code, mask: number): Code => v128.and(value, i32x4.splat(i32.const(mask)));
    const dword = masked(i32x4.shrU(position.get, i32.const(Math.log2(waveSize))), ~3);
    return {
      lane: masked(i32x4.shrU(position.get, i32.const(2)), waveSize - 1),
      within: v128.or(dword, masked(position.get, 3)),
    };
  };
}
