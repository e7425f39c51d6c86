/** Where the variables of one frame are, for one lane. */
import { integerOfBytes } from '../../object/bytes';
import type { Kernel } from '../../object/code-object';
import { AddressSpace, Attribute } from '../../object/dwarf/constants';
import { holds, locationsOf } from '../../object/dwarf/lists';
import { type LocationContext, locate } from '../../object/dwarf/locate';
import { inMemory, missing, ofValue, type Piece, slicePieces, UNBOUNDED } from '../../object/dwarf/pieces';
import type { CodeScope } from '../../object/dwarf/scopes';
import { constantOf, type DataType } from '../../object/dwarf/types';
import type { Entry } from '../../object/dwarf/units';
import { deviceAddress } from '../../simulator/device/device-memory';
import { isActive } from '../execution/exec-mask';
import { type Call, FRAME_POINTER } from '../execution/tracks';
import type { WaveScope } from '../inspection/wave-scope';
import { readPieces, registerOf } from './lane-storage';
import type { Compiled } from './segments';
import { trustedLocationsOf } from './trusted-locations';

/** A variable's pieces, and whether they are the same for every lane of every wave that comes here with this stack. */
export interface Whereabouts {
  readonly pieces: readonly Piece[];
  readonly isFixed: boolean;
}

const REGISTER_BYTES = 4;
const NO_FRAME = 'not available outside the body of the function';
const INACTIVE = 'optimized out while the lane is inactive';

export class FrameLocations implements LocationContext {
  /** Whether the expression at hand has looked at anything that may differ between waves or lanes. */
  private hasRead = false;

  constructor(
    private readonly compiled: Compiled,
    private readonly scope: WaveScope,
    private readonly functionScope: CodeScope | undefined,
    private readonly isPrologue: boolean,
  ) {}

  /** The call that began this frame's function. A kernel has none. */
  get call(): Call | undefined {
    const { viewpoint, debuggee, wave } = this.scope;
    return viewpoint.callee ? viewpoint.callee.caller : debuggee.executor.trackOf(wave).call;
  }

  get kernel(): Kernel | undefined {
    let { pc } = this.scope;
    for (let { call } = this; call; call = call.caller) pc = call.pc;
    return this.compiled.object.kernels.findLast(({ entry }) => this.compiled.imageStart + entry <= pc);
  }

  /** Undefined if the debug information says nothing of where the variable is. */
  find(variable: Entry, type: DataType): Whereabouts | undefined {
    const constant = constantOf(variable, type.size);
    if (constant) return { pieces: [ofValue(constant)], isFixed: true };
    if (!variable.has(Attribute.location)) return undefined;
    const ranges = this.functionScope?.isOptimized
      ? trustedLocationsOf(variable, this.compiled)
      : locationsOf(variable, Attribute.location);
    const range = ranges.find((candidate) => holds(candidate, this.address));
    if (!range) return { pieces: [missing(UNBOUNDED)], isFixed: false };
    this.hasRead = false;
    const pieces = locate(range.expression, variable.unit, this);
    const isSettled = range.end === UNBOUNDED && pieces.every(({ kind }) => kind === 'memory' || kind === 'missing');
    // The code that a lane skips goes on describing the registers of the lanes that run it.
    if (!isSettled && !isActive(this.scope.wave, this.scope.lane)) {
      return { pieces: [missing(UNBOUNDED, INACTIVE)], isFixed: false };
    }
    return {
      pieces: pieces.map((piece) => (isAmbiguous(piece, type) ? missing(piece.size) : piece)),
      isFixed: !this.hasRead,
    };
  }

  lane(): number {
    this.hasRead = true;
    return this.scope.lane;
  }

  addressInImage(address: number): bigint | undefined {
    const { object, imageStart } = this.compiled;
    const isLoaded = object.segments.some(
      (segment) => segment.address <= address && address <= segment.address + segment.size,
    );
    // Older compilers give every variable in LDS the address 0.
    return isLoaded && address !== 0 ? deviceAddress(imageStart + address) : undefined;
  }

  read(pieces: readonly Piece[]): Uint8Array | undefined {
    this.hasRead = true;
    const bytes = readPieces(this.scope, pieces);
    return typeof bytes === 'string' ? undefined : bytes;
  }

  /** Upstream clang names a register, and doesn't say that with a scratch buffer it counts the bytes of all lanes. */
  frameBase(): readonly Piece[] {
    const { call } = this;
    if (this.isPrologue) return [missing(UNBOUNDED, NO_FRAME)];
    const entry = this.functionScope?.entry;
    const range = entry && locationsOf(entry, Attribute.frameBase).find((candidate) => holds(candidate, this.address));
    const base = range ? locate(range.expression, entry.unit, this) : [];
    const [register] = base;
    if (register && register.kind !== 'register') return base;
    if (!call) return [inMemory(AddressSpace.lane, 0n)];

    const bytes = readPieces(this.scope, slicePieces(base, 0, REGISTER_BYTES));
    if (!register || typeof bytes === 'string') return [missing(UNBOUNDED)];
    const value = Number(integerOfBytes(bytes));
    // The epilogue gives the frame pointer back to the caller, whose frame lies below the stack pointer of the call.
    const isCallers = registerOf(register.register)?.index === FRAME_POINTER && value < call.stackPointer;
    if (isCallers) return [missing(UNBOUNDED, NO_FRAME)];
    const isSwizzled = this.kernel?.descriptor.userSgprs.includes('private_segment_buffer');
    return [inMemory(AddressSpace.lane, BigInt(value) / BigInt(isSwizzled ? this.scope.debuggee.grid.waveSize : 1))];
  }

  private get address(): number {
    return this.scope.pc - this.compiled.imageStart;
  }
}

/**
 * A register that is too small for the variable may hold its address, and a scalar register may hold
 * a `bool` as a number or as a mask of lanes.
 */
function isAmbiguous(piece: Piece, type: DataType): boolean {
  if (piece.kind !== 'register' || piece.namesLane) return false;
  const isBoolean = type.kind === 'base' && type.encoding === 'boolean';
  return (
    (piece.size === UNBOUNDED && type.size > REGISTER_BYTES) ||
    (isBoolean && registerOf(piece.register)?.space === 'scalar')
  );
}
