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
import { block, branch, either, returns, when } from '../wasm/control';
import { i32, i32x4, i64, v128 } from '../wasm/instructions';
import type { Local, Locals } from '../wasm/locals';
import { eachChunk, loopOverChunks } from './lane-loops';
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
  /** From an address that is a multiple of this, no word crosses from one dword into the next. */
  readonly alignment: number;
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

export type Window = 'global' | 'lds' | 'private' | 'swizzled';

export function windowAt(space: AddressSpace, address: bigint): Window | undefined {
  const windows = WINDOWS[space];
  return windows.find((window) => windows.length === 1 || APERTURES[window] === Number(address >> 32n));
}

/** Bytes that are expected in a window. In private memory, they are the same for all lanes. */
export interface ExpectedRange {
  readonly space: AddressSpace;
  readonly window: Window;
  /** An i64, which may be evaluated more than once. */
  readonly lowest: Code;
  readonly bytes: number;
  /** As in a `LaneRoutine`. Only the swizzled window needs it. */
  readonly alignment?: number;
}

/** The check in line: whether the bytes are all there, and if so their linear address. */
export function placeInWindow(context: ModuleContext, wave: Code, range: ExpectedRange): { fits: Code; linear: Code } {
  const { space, window, lowest, bytes, alignment = 1 } = range;
  const position = i32.wrap(lowest);
  const { base, limit } = boundsOf(context, wave, window, position);
  const conditions = [i64.leU(i64.add(i64.extendU(position), i64.const(BigInt(bytes))), i64.extendU(limit))];
  if (WINDOWS[space].length > 1) conditions.push(isInAperture(window, lowest));
  if (window === 'private') conditions.push(i32.leU(i32.and(position, i32.const(3)), i32.const(slackOf(bytes))));
  if (window === 'swizzled' && alignment > 1) conditions.push(i32.eqz(i32.and(position, i32.const(alignment - 1))));
  return {
    fits: conditions.reduce((all, one) => i32.and(all, one)),
    linear: i32.add(base, window === 'private' ? interleaved(context, position) : position),
  };
}

/** The linear address of the window's position 0, and the position at which what holds `position` ends. */
function boundsOf(context: ModuleContext, wave: Code, window: Window, position: Code): { base: Code; limit: Code } {
  const field = (offset: number): Code => i32.load(wave, offset);
  switch (window) {
    case 'global': {
      const entry = i32.shl(i32.shrU(position, i32.const(PAGE_BITS)), i32.const(3));
      return { base: i32.const(0), limit: i32.load(entry, PAGE_TABLE + 4) };
    }
    case 'lds':
      return { base: field(WaveField.ldsBase), limit: field(WaveField.ldsBytes) };
    case 'private':
      return { base: field(WaveField.scratchBase), limit: field(WaveField.scratchBytes) };
    case 'swizzled':
      return {
        base: field(WaveField.scratchBase),
        limit: i32.shl(field(WaveField.scratchBytes), waveSizeBits(context)),
      };
  }
}

const isInAperture = (window: Window, address: Code): Code => i32.eq(highWord(address), i32.const(APERTURES[window]));

const waveSizeBits = ({ workspace }: ModuleContext): Code => i32.const(Math.log2(workspace.waveSize));

/** How far into a dword a private access may start, if none of its words is to cross into the next. */
const slackOf = (span: number): number => Math.max(0, 4 - span);

/** `interleavedOffset`, at run time. */
function interleaved(context: ModuleContext, position: Code): Code {
  return i32.or(i32.shl(i32.and(position, i32.const(~3)), waveSizeBits(context)), i32.and(position, i32.const(3)));
}

const GIVE_UP = returns(i32.const(0));
const DONE = returns(i32.const(1));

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
      return windows.length > 1 ? when(isInAperture(window, this.lowest.get), code) : code;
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
    const { base, limit } = boundsOf(this.context, this.wave.get, window, this.position);
    const aligned = window === 'swizzled' && this.routine.alignment > 1 ? this.requireAlignment() : [];
    return [this.requireEndBy(limit), aligned, delta.set(i32.add(delta.get, base))];
  }

  /** What follows a lane's dword in the swizzled window is another lane's. */
  private requireAlignment(): Code {
    const { addresses, delta } = this.places;
    const addend = this.locals.local('v128');
    const bits = this.locals.local('v128');
    const addressesAt = (offset: number): Code => i32x4.add(v128.load(addresses.get, offset), addend.get);
    return [
      addend.set(i32x4.splat(delta.get)),
      eachChunk(this.context, (offset) => bits.set(v128.or(bits.get, addressesAt(offset)))),
      when(v128.anyTrue(v128.and(bits.get, i32x4.splat(i32.const(this.routine.alignment - 1)))), GIVE_UP),
    ];
  }

  private accessPrivate(): Code {
    const { base, limit } = boundsOf(this.context, this.wave.get, 'private', this.position);
    return [
      this.requireEndBy(limit),
      either(this.spread, this.placeEachLane(base), this.placeRow(base)),
      this.routine.move(this.locals, this.places, this.arrays, true),
    ];
  }

  /** Where all lanes name the same offset, as in a spill, their words lie side by side. */
  private placeRow(base: Code): Code {
    const { addresses, delta, shape } = this.places;
    return [
      when(i32.ltU(i32.const(slackOf(this.routine.span)), i32.and(this.position, i32.const(3))), GIVE_UP),
      addresses.set(i32.const(this.context.workspace.rowOffsets)),
      delta.set(i32.add(base, interleaved(this.context, this.position))),
      shape.set(i32.const(Shape.adjacent)),
    ];
  }

  private placeEachLane(base: Code): Code {
    const { addresses, delta, shape } = this.places;
    const { linearAddresses, rowOffsets } = this.context.workspace;
    const offset = this.locals.local('i32');
    const position = this.locals.local('v128');
    const furthestByte = this.locals.local('v128');
    const splat = (value: number): Code => i32x4.splat(i32.const(value));
    const byte = v128.and(position.get, splat(3));
    const row = i32x4.shl(v128.and(position.get, splat(~3)), waveSizeBits(this.context));
    const given = i32x4.add(v128.load(i32.add(addresses.get, offset.get)), i32x4.splat(delta.get));
    return [
      loopOverChunks(this.context, offset, [
        // Inactive lanes of a row may lie beyond the active ones.
        position.set(i32x4.minU(given, i32x4.splat(i32.add(this.position, this.spread)))),
        furthestByte.set(i32x4.maxU(furthestByte.get, byte)),
        v128.store(offset.get, linearAddresses, v128.or(v128.or(row, byte), v128.load(offset.get, rowOffsets))),
      ]),
      when(v128.anyTrue(i32x4.ltU(splat(slackOf(this.routine.span)), furthestByte.get)), GIVE_UP),
      addresses.set(i32.const(linearAddresses)),
      delta.set(base),
      shape.set(i32.const(Shape.scattered)),
    ];
  }
}
