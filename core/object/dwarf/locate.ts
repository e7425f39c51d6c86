/**
 * Evaluates a location expression, on a stack of integers and locations as in AMD's extensions to DWARF.
 * Where an expression could mean two things, the variable counts as optimized out.
 */
import { Aperture } from '../../isa/registers';
import { integerBytes, integerOfBytes } from '../bytes';
import { calculate, type Integer, integer, signedValue } from './arithmetic';
import { AddressSpace, Attribute, Encoding } from './constants';
import { decodeExpression, type Operation } from './operations';
import { inMemory, missing, ofValue, type Piece, sizeOfPieces, slicePieces, UNBOUNDED } from './pieces';
import type { Unit } from './units';

/** One lane, in one frame. */
export interface LocationContext {
  lane(): number;
  /** The device address of an address in the code object, if it has data there. */
  addressInImage(address: number): bigint | undefined;
  frameBase(): readonly Piece[];
  /** Undefined if some of the bytes are not to be had. */
  read(pieces: readonly Piece[]): Uint8Array | undefined;
}

interface Place {
  readonly kind: 'place';
  readonly pieces: readonly Piece[];
  /** It is a composite to which further pieces may be added. */
  readonly isOpen?: boolean;
}

type Item = Integer | Place;

/** Expressions may loop. */
const MOST_STEPS = 10_000;
const MOST_ELEMENTS = 1024;
/** No global address has so small a low word. */
const MOST_PRIVATE_BYTES = 1n << 20n;
const REGISTER_BYTES = 4;
const BRANCH_BYTES = 3;

const APERTURES: ReadonlyMap<number, bigint> = new Map([
  [AddressSpace.lane, BigInt(Aperture.private) << 32n],
  [AddressSpace.local, BigInt(Aperture.shared) << 32n],
]);

class Unknowable extends Error {}

export function locate(expression: Uint8Array, unit: Unit, context: LocationContext): readonly Piece[] {
  try {
    return new Evaluation(decodeExpression(expression, unit), unit, context).run();
  } catch (error) {
    if (error instanceof Unknowable) return [missing(UNBOUNDED)];
    throw error;
  }
}

/** The flat address of a place in memory. */
export function flatAddress(space: number, address: bigint): bigint {
  return address + (APERTURES.get(space) ?? 0n);
}

class Evaluation {
  private readonly stack: Item[] = [];
  private readonly operations: readonly Operation[];

  constructor(
    operations: readonly Operation[],
    private readonly unit: Unit,
    private readonly context: LocationContext,
  ) {
    this.operations = withoutAddressClasses(operations);
  }

  run(): readonly Piece[] {
    const { operations } = this;
    for (let [index, steps] = [0, 0]; steps < MOST_STEPS; steps++) {
      const operation = operations[index++];
      if (!operation) return this.stack.length === 0 ? [missing(UNBOUNDED)] : this.popPlace();
      const { name, offset, operands } = operation;
      if (name !== 'skip' && name !== 'branch') this.apply(operation);
      else if (name === 'skip' || this.popInteger().value !== 0n) {
        index = operations.findIndex((next) => next.offset >= offset + BRANCH_BYTES + Number(operands[0]));
      }
    }
    throw new Unknowable();
  }

  private apply(operation: Operation): void {
    const result = this.rearrange(operation) ?? this.makePlace(operation) ?? this.makeInteger(operation);
    this.stack.push(...(Array.isArray(result) ? result : [result ?? fail()]));
  }

  private rearrange({ name, operands }: Operation): Item[] | undefined {
    switch (name) {
      case 'nop':
        return [];
      case 'dup':
      case 'over':
      case 'pick':
        return [this.stack.at(-1 - Number(operands[0] ?? name === 'over')) ?? fail()];
      case 'drop':
        this.pop();
        return [];
      case 'swap':
        return [this.pop(), this.pop()];
      case 'rot':
        return [this.pop(), ...[this.pop(), this.pop()].reverse()];
      default:
        return undefined;
    }
  }

  private makePlace({ name, operands: [first = 0n, second = 0n], bytes }: Operation): Place | undefined {
    switch (name) {
      case 'address':
        return place([inMemory(AddressSpace.global, this.context.addressInImage(Number(first)) ?? fail())]);
      case 'register':
        return place([this.inRegister(first)]);
      case 'frameOffset':
        return this.moved(this.context.frameBase(), first);
      case 'formAddress':
        return place([inMemory(Number(this.popInteger().value), this.popInteger().value)]);
      case 'spaceRegisterOffset':
        return place([inMemory(Number(this.popInteger().value), this.registerValue(first).value + second)]);
      case 'offset':
      case 'bitOffset': {
        const distance = signedValue(this.popInteger());
        return this.moved(this.popPlace(), name === 'offset' ? distance : BigInt(wholeBytes(distance)));
      }
      case 'offsetConstant':
        return this.moved(this.popPlace(), first);
      case 'implicitValue':
        return place([ofValue(bytes ?? fail())]);
      case 'stackValue':
        return place([ofValue(bytesOf(this.popInteger()))]);
      case 'undefined':
      case 'entryRegister':
        return place([missing(UNBOUNDED)]);
      case 'piece':
        return this.addPiece(0, Number(first));
      case 'bitPiece':
        return this.addPiece(wholeBytes(second), wholeBytes(first));
      case 'pieceEnd':
        return place(this.popPlace());
      case 'extend': {
        const element = slicePieces(this.popPlace(), 0, wholeBytes(first));
        return repeated(second, () => element);
      }
      case 'selectBitPiece': {
        const [mask, ifSet, ifClear, size] = [this.popInteger(), this.popPlace(), this.popPlace(), wholeBytes(first)];
        return repeated(second, (at) =>
          slicePieces((mask.value >> BigInt(at)) & 1n ? ifSet : ifClear, at * size, size),
        );
      }
      default:
        return undefined;
    }
  }

  private makeInteger({ name, operands: [first, second = 0n] }: Operation): Item | undefined {
    switch (name) {
      case 'constant':
        return integer(first ?? 0n);
      case 'pushLane':
        return integer(this.context.lane());
      case 'registerOffset':
        return integer(this.registerValue(first ?? 0n).value + second, REGISTER_BYTES * 8);
      case 'deref':
      case 'derefType':
        return this.load(this.popPlace(), Number(first ?? this.unit.format.addressSize));
      case 'convert':
        return this.convert(this.popInteger(), Number(first));
      case 'plusConstant':
        this.stack.push(integer(first ?? 0n));
        return this.add();
      case 'plus':
        return this.add();
      default:
        return calculate(name, () => this.popInteger());
    }
  }

  /** An address stays in its space. */
  private add(): Item {
    const [right, left] = [this.popInteger(), this.pop()];
    if (left.kind === 'place') {
      return left.pieces[0]?.kind === 'memory' ? this.moved(left.pieces, signedValue(right)) : fail();
    }
    return { ...integer(left.value + right.value, Math.min(left.bits, right.bits)), isLoaded: left.isLoaded };
  }

  private moved(pieces: readonly Piece[], distance: bigint): Place {
    const [only] = pieces;
    if (only?.kind === 'memory' && pieces.length === 1) return place([inMemory(only.space, only.address + distance)]);
    return distance >= 0n ? place(slicePieces(pieces, Number(distance), UNBOUNDED)) : fail();
  }

  private addPiece(offset: number, size: number): Place {
    const isOpen = (item: Item | undefined): item is Place => item?.kind === 'place' && item.isOpen === true;
    const isEmpty = this.stack.length === 0 || isOpen(this.stack.at(-1));
    const part = slicePieces(isEmpty ? [] : this.popPlace(), offset, size);
    const earlier = isOpen(this.stack.at(-1)) ? this.popPlace() : [];
    return { kind: 'place', pieces: [...earlier, ...part], isOpen: true };
  }

  private inRegister(register: bigint): Piece {
    const namesLane = this.operations.some(({ isExtension }) => isExtension);
    return { kind: 'register', register: Number(register), offset: 0, namesLane, size: UNBOUNDED };
  }

  private registerValue(register: bigint): Integer {
    return this.load([this.inRegister(register)], REGISTER_BYTES);
  }

  /** An implicit value gives what it has. */
  private load(pieces: readonly Piece[], size: number): Integer {
    const [first] = pieces;
    const available = first?.kind === 'value' ? Math.min(size, sizeOfPieces(pieces)) : size;
    const bytes = this.context.read(slicePieces(pieces, 0, available)) ?? fail();
    return { ...integer(integerOfBytes(bytes), size * 8), isLoaded: first?.kind === 'memory' };
  }

  private convert(operand: Integer, typeOffset: number): Integer {
    const value = operand.isSigned ? signedValue(operand) : operand.value;
    if (typeOffset === 0) return integer(value);
    const type = this.unit.entryAt(this.unit.offset + typeOffset);
    const encoding = type.number(Attribute.encoding);
    // LLVM rounds the size up to bytes, and has the bits in the name.
    const bits = Number(/^DW_ATE_\w+_(\d+)$/.exec(type.name ?? '')?.[1] ?? (type.number(Attribute.byteSize) ?? 0) * 8);
    if (encoding === Encoding.float || bits > 128) fail();
    return { ...integer(value, bits), isSigned: encoding === Encoding.signed };
  }

  private pop(): Item {
    return this.stack.pop() ?? fail();
  }

  private popInteger(): Integer {
    const item = this.pop();
    if (item.kind === 'integer') return item;
    const [only] = item.pieces;
    return only?.kind === 'memory' ? integer(flatAddress(only.space, only.address)) : fail();
  }

  /** Of a number that was computed, nothing says which memory it points into. */
  private popPlace(): readonly Piece[] {
    const item = this.pop();
    if (item.kind === 'place') return item.pieces;
    if (!item.isLoaded) return [missing(UNBOUNDED)];
    // LLVM loads eight bytes even for a private pointer, which has four.
    const low = BigInt.asUintN(32, item.value);
    return [low < MOST_PRIVATE_BYTES ? inMemory(AddressSpace.lane, low) : inMemory(AddressSpace.generic, item.value)];
  }
}

/**
 * Clang 22 ends each location with `litN, swap, xderef` to name an address space. Taken at its word, that would load
 * from the variable's address; after a register or a constant, it would load from the variable's value.
 */
function withoutAddressClasses(operations: readonly Operation[]): Operation[] {
  const kept: Operation[] = [];
  for (const [index, operation] of operations.entries()) {
    const isSuffix = operation.name === 'xderef' && kept.at(-1)?.name === 'swap' && kept.at(-2)?.name === 'constant';
    if (!isSuffix) {
      kept.push(operation);
      continue;
    }
    kept.length -= 2;
    const last = kept.at(-1);
    const next = operations[index + 1]?.name ?? 'piece';
    const isWhole = last?.name === 'registerOffset' && last.operands[1] === 0n && /piece/i.test(next);
    if (isWhole) kept.splice(-1, 1, { ...last, name: 'register' });
  }
  return kept;
}

function place(pieces: readonly Piece[]): Place {
  return { kind: 'place', pieces };
}

function repeated(count: bigint, elementAt: (index: number) => readonly Piece[]): Place {
  if (count > MOST_ELEMENTS) fail();
  return place(Array.from({ length: Number(count) }, (_, index) => elementAt(index)).flat());
}

function bytesOf({ value, bits }: Integer): Uint8Array {
  return integerBytes(value, Math.ceil(bits / 8));
}

function wholeBytes(bits: bigint): number {
  return bits % 8n === 0n ? Number(bits / 8n) : fail();
}

function fail(): never {
  throw new Unknowable();
}
