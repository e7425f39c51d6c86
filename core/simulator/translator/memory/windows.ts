/**
 * The quick check of a memory access. Its lowest address picks a *window*: an allocation, the LDS or
 * the scratch. If its highest lies there too, all linear addresses are one addition away. Anything
 * else is left to the host.
 */
import { Aperture } from '../../../isa/registers';
import type { AddressSpace } from '../../../isa/semantics/effect';
import { GLOBAL_APERTURE, PAGE_BITS, PAGE_TABLE, SWIZZLED_SCRATCH_APERTURE, WaveField } from '../../layout';
import type { ModuleContext } from '../emit/context';
import { highWord } from '../emit/scalar-operations';
import { type Callee, type Code, Label } from '../wasm/code';
import { block, branch, either, returns, select, when } from '../wasm/control';
import { i32, i32x4, i64, v128 } from '../wasm/instructions';
import type { Local, Locals } from '../wasm/locals';
import { loopOverChunks } from './lane-loops';
import { Shape, SurveyField } from './survey';

/** Where the lanes' words are: at `delta` plus each word of the lane array at `addresses`. */
export interface Places {
  readonly addresses: Local;
  readonly delta: Local;
  readonly shape: Local;
  readonly mask: Local;
}

export interface LaneRoutine {
  /** Tells routines apart. */
  readonly name: string;
  readonly space: AddressSpace;
  /** From the first byte that a lane accesses to the last. */
  readonly span: number;
  readonly arrayCount: number;
  /** Does the access. In private memory, a lane's next dword is a lane array further on. */
  move(locals: Locals, places: Places, arrays: readonly Local[], isPrivate: boolean): Code;
}

/** `(wave, survey, addend: i64, mask: i64, ...arrays) → 1`, or 0 with nothing done if the host must see to it. */
export function checkedAccess(context: ModuleContext, routine: LaneRoutine): Callee {
  return context.routines.callee(context.module, `${routine.space} ${routine.name}`, ['i32'], (locals) =>
    new WindowChecker(context, locals, routine).body(),
  );
}

/** `(address: i64, span) → linear address`, or 0 if the bytes are not all in one allocation. */
export function resolveScalar({ module, routines }: ModuleContext): Callee {
  return routines.callee(module, 'resolve scalar', ['i32'], (locals) => {
    const address = locals.parameter('i64');
    const span = locals.parameter('i32');
    const linear = i32.wrap(address.get);
    const fits = i64.leU(i64.add(i64.extendU(linear), i64.extendU(span.get)), i64.extendU(allocationEnd(linear)));
    return select(i32.and(fits, i32.eq(highWord(address.get), i32.const(GLOBAL_APERTURE))), linear, i32.const(0));
  });
}

const allocationEnd = (linear: Code): Code =>
  i32.load(i32.shl(i32.shrU(linear, i32.const(PAGE_BITS)), i32.const(3)), PAGE_TABLE + 4);

const GIVE_UP = returns(i32.const(0));
const DONE = returns(i32.const(1));

type Window = 'global' | 'lds' | 'private' | 'swizzled';

const APERTURES: Record<Window, number> = {
  global: GLOBAL_APERTURE,
  lds: Aperture.shared,
  private: Aperture.private,
  swizzled: SWIZZLED_SCRATCH_APERTURE,
};

const WINDOWS: Record<AddressSpace, readonly Window[]> = {
  global: ['global', 'swizzled'],
  flat: ['global', 'private', 'lds'],
  lds: ['lds'],
  scratch: ['private'],
};

class WindowChecker {
  private readonly wave: Local;
  private readonly survey: Local;
  private readonly addend: Local;
  private readonly arrays: readonly Local[];
  private readonly places: Places;
  /** The lowest address, and its low word: its position in the window. */
  private readonly lowest: Local;
  private readonly position: Code;

  constructor(
    private readonly context: ModuleContext,
    private readonly locals: Locals,
    private readonly routine: LaneRoutine,
  ) {
    this.wave = locals.parameter('i32');
    this.survey = locals.parameter('i32');
    this.addend = locals.parameter('i64');
    const mask = locals.parameter('i64');
    this.arrays = Array.from({ length: routine.arrayCount }, () => locals.parameter('i32'));
    this.places = { addresses: locals.local('i32'), delta: locals.local('i32'), shape: locals.local('i32'), mask };
    this.lowest = locals.local('i64');
    this.position = i32.wrap(this.lowest.get);
  }

  body(): Code {
    const { routine, places } = this;
    const windows = WINDOWS[routine.space];
    const found = new Label();
    const check = (window: Window): Code => {
      const code = window === 'private' ? [this.accessPrivate(), DONE] : [this.open(window), branch(found)];
      return windows.length > 1 ? when(i32.eq(highWord(this.lowest.get), i32.const(APERTURES[window])), code) : code;
    };
    const surveyed = (offset: number): Code => i32.load(this.survey.get, offset);
    const lowestVarying = i64.or(
      i64.extendU(surveyed(SurveyField.lowest)),
      i64.shl(i64.extendU(surveyed(SurveyField.lowest + 4)), i64.const(32n)),
    );
    return [
      this.lowest.set(i64.add(lowestVarying, this.addend.get)),
      places.addresses.set(surveyed(SurveyField.addresses)),
      places.shape.set(surveyed(SurveyField.shape)),
      places.delta.set(i32.wrap(this.addend.get)),
      block(found, windows.map(check), GIVE_UP),
      routine.space === 'scratch' ? [] : routine.move(this.locals, places, this.arrays, false),
      DONE,
    ];
  }

  private field(offset: number): Code {
    return i32.load(this.wave.get, offset);
  }

  private get spread(): Code {
    return i32.load(this.survey.get, SurveyField.spread);
  }

  private requireEndBy(limit: Code): Code {
    const end = i64.add(
      i64.add(i64.extendU(this.position), i64.extendU(this.spread)),
      i64.const(BigInt(this.routine.span)),
    );
    return when(i64.ltU(i64.extendU(limit), end), GIVE_UP);
  }

  private open(window: Exclude<Window, 'private'>): Code {
    const { delta } = this.places;
    const from = (base: number): Code => delta.set(i32.add(delta.get, this.field(base)));
    switch (window) {
      case 'global':
        return this.requireEndBy(allocationEnd(this.position));
      case 'lds':
        return [this.requireEndBy(this.field(WaveField.ldsBytes)), from(WaveField.ldsBase)];
      case 'swizzled': {
        const bytes = i32.mul(this.field(WaveField.scratchBytes), i32.const(this.context.workspace.waveSize));
        return [this.requireEndBy(bytes), from(WaveField.scratchBase)];
      }
    }
  }

  private accessPrivate(): Code {
    return [
      this.requireEndBy(this.field(WaveField.scratchBytes)),
      either(this.spread, this.placeEachLane(), this.placeRow()),
      this.routine.move(this.locals, this.places, this.arrays, true),
    ];
  }

  /** How far into a dword the access may start, if none of its words is to cross into the next. */
  private get slack(): number {
    return Math.max(0, 4 - this.routine.span);
  }

  private get waveSizeBits(): Code {
    return i32.const(Math.log2(this.context.workspace.waveSize));
  }

  /** Where all lanes name the same offset, as in a spill, their words lie side by side. */
  private placeRow(): Code {
    const { addresses, delta, shape } = this.places;
    const byte = i32.and(this.position, i32.const(3));
    const row = i32.shl(i32.and(this.position, i32.const(~3)), this.waveSizeBits);
    return [
      when(i32.ltU(i32.const(this.slack), byte), GIVE_UP),
      addresses.set(i32.const(this.context.workspace.rowOffsets)),
      delta.set(i32.add(this.field(WaveField.scratchBase), i32.or(row, byte))),
      shape.set(i32.const(Shape.adjacent)),
    ];
  }

  private placeEachLane(): Code {
    const { addresses, delta, shape } = this.places;
    const { linearAddresses, rowOffsets } = this.context.workspace;
    const offset = this.locals.local('i32');
    const position = this.locals.local('v128');
    const furthestByte = this.locals.local('v128');
    const splat = (value: number): Code => i32x4.splat(i32.const(value));
    const byte = v128.and(position.get, splat(3));
    const row = i32x4.shl(v128.and(position.get, splat(~3)), this.waveSizeBits);
    const given = i32x4.add(v128.load(i32.add(addresses.get, offset.get)), i32x4.splat(delta.get));
    return [
      loopOverChunks(this.context, offset, [
        // Inactive lanes of a row may lie beyond the active ones.
        position.set(i32x4.minU(given, i32x4.splat(i32.add(this.position, this.spread)))),
        furthestByte.set(i32x4.maxU(furthestByte.get, byte)),
        v128.store(offset.get, linearAddresses, v128.or(v128.or(row, byte), v128.load(offset.get, rowOffsets))),
      ]),
      when(v128.anyTrue(i32x4.ltU(splat(this.slack), furthestByte.get)), GIVE_UP),
      addresses.set(i32.const(linearAddresses)),
      delta.set(this.field(WaveField.scratchBase)),
      shape.set(i32.const(Shape.scattered)),
    ];
  }
}
