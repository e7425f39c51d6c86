/** DWARF's registers and address spaces, as one lane sees them in one frame. */
import { FIRST_AGPR, Scalar } from '../../isa/registers';
import { integerBytes } from '../../object/bytes';
import { AddressSpace } from '../../object/dwarf/constants';
import { OPTIMIZED_OUT, type Piece } from '../../object/dwarf/pieces';
import { FRAME_POINTER, STACK_POINTER } from '../execution/tracks';
import type { Extent, Location, MemorySpace } from '../expression/value';
import type { WaveScope } from '../inspection/wave-scope';

/** A piece is at a location, or has a known value, or else there is a reason why not. */
type Resolved = Location | Uint8Array | string;

interface RegisterRun {
  /** DWARF's number for the first. */
  readonly first: number;
  readonly count: number;
  readonly space: 'scalar' | 'vector';
  /** Our number for the first. */
  readonly index: number;
  readonly bytes?: number;
}

/** From LLVM's guide to the AMDGPU backend. Each wave size has its own numbers for whatever depends on it. */
const REGISTER_RUNS: readonly RegisterRun[] = [
  { first: 1, count: 1, space: 'scalar', index: Scalar.execLo },
  { first: 17, count: 1, space: 'scalar', index: Scalar.execLo, bytes: 8 },
  { first: 32, count: 64, space: 'scalar', index: 0 },
  { first: 512, count: 1, space: 'scalar', index: Scalar.vccLo },
  { first: 768, count: 1, space: 'scalar', index: Scalar.vccLo, bytes: 8 },
  { first: 1088, count: 42, space: 'scalar', index: 64 },
  { first: 1536, count: 256, space: 'vector', index: 0 },
  { first: 2048, count: 256, space: 'vector', index: FIRST_AGPR },
  { first: 2560, count: 256, space: 'vector', index: 0 },
  { first: 3072, count: 256, space: 'vector', index: FIRST_AGPR },
];

/** A global address may be taken for a flat one, and older compilers call both global. */
const SPACES: ReadonlyMap<number, MemorySpace> = new Map([
  [AddressSpace.global, 'generic'],
  [AddressSpace.generic, 'generic'],
  [AddressSpace.local, 'local'],
  [AddressSpace.lane, 'private_lane'],
]);

const WORD = 4;

export function registerOf(number: number): (Omit<RegisterRun, 'first' | 'count'> & { bytes: number }) | undefined {
  const run = REGISTER_RUNS.find(({ first, count }) => first <= number && number < first + count);
  return run && { space: run.space, index: run.index + number - run.first, bytes: run.bytes ?? WORD };
}

/** The bytes, or the reason why some of them are not to be had. Throws for memory that is not there. */
export function readPieces(scope: WaveScope, pieces: readonly Piece[]): Uint8Array | string {
  const parts: Uint8Array[] = [];
  for (const piece of pieces) {
    const resolved = resolve(scope, piece);
    if (typeof resolved === 'string') return resolved;
    parts.push(resolved instanceof Uint8Array ? resolved : scope.read(resolved, piece.size));
  }
  return Buffer.concat(parts);
}

/** Undefined unless the pieces follow each other in one memory or register file. */
export function extentOfPieces(scope: WaveScope, pieces: readonly Piece[]): Extent | undefined {
  let extent: Extent | undefined;
  for (const piece of pieces) {
    const location = resolve(scope, piece);
    if (typeof location === 'string' || location instanceof Uint8Array) return undefined;
    const { location: start = location, bytes = 0 } = extent ?? {};
    const follows = start.space === location.space && start.address + BigInt(bytes) === location.address;
    if (!follows || start.lane !== location.lane) return undefined;
    extent = { location: start, bytes: bytes + piece.size };
  }
  return extent;
}

function resolve(scope: WaveScope, piece: Piece): Resolved {
  switch (piece.kind) {
    case 'value':
      return piece.bytes;
    case 'missing':
      return piece.reason;
    case 'register':
      return resolveRegister(scope, piece);
    case 'memory': {
      const space = SPACES.get(piece.space);
      if (space) return scope.locate(space, piece.address);
      const isInOneLane = (Number(piece.address) % WORD) + piece.size <= WORD;
      return piece.space === AddressSpace.wave && isInOneLane
        ? inLane(scope, 'private_lane', 0, Number(piece.address))
        : OPTIMIZED_OUT;
    }
  }
}

/** Upstream clang writes no rules for unwinding, so a caller has only the registers that were noted at its call. */
function resolveRegister(scope: WaveScope, piece: Extract<Piece, { kind: 'register' }>): Resolved {
  const register = registerOf(piece.register);
  const isAcrossLanes = register?.space === 'vector' && piece.namesLane;
  const offset = isAcrossLanes ? piece.offset % WORD : piece.offset;
  if (!register || offset + piece.size > register.bytes) return OPTIMIZED_OUT;
  const { space, index } = register;
  const { callee } = scope.viewpoint;
  if (callee) {
    if (space === 'vector' || (index !== STACK_POINTER && index !== FRAME_POINTER)) return OPTIMIZED_OUT;
    const saved = index === STACK_POINTER ? callee.stackPointer : callee.framePointer;
    return integerBytes(saved, WORD).subarray(offset, offset + piece.size);
  }
  if (isAcrossLanes) return inLane(scope, space, index, piece.offset);
  return { space, address: BigInt(index * WORD + offset), lane: space === 'vector' ? scope.lane : undefined };
}

/** `offset` counts through rows that have one word for each lane, from `row` on. */
function inLane(scope: WaveScope, space: Location['space'], row: number, offset: number): Location {
  const { waveSize } = scope.debuggee.grid;
  const word = Math.floor(offset / WORD);
  const address = (row + Math.floor(word / waveSize)) * WORD + (offset % WORD);
  return { space, address: BigInt(address), lane: word % waveSize };
}
