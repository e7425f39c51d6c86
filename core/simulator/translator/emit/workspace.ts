import type { WaveSize } from '../../../isa/target';
import { alignUp } from '../../../object/bytes';
import { LOAD_SPAN_LIMIT } from '../flow/block';
import { evenPattern, type Pattern } from '../memory/pattern';

/** Lanes per SIMD vector. */
export const CHUNK_LANES = 4;
export const CHUNK_BYTES = 16;

/** How many lane arrays one block may use for values in transit. */
const TEMPORARY_COUNT = 8192;
const PAGE_BYTES = 4096;

/** The linear memory that an engine's compiled code has for itself. A *lane array* holds a word for each lane. */
export class Workspace {
  readonly arrayBytes: number;
  /** A lane array of 0, 1, 2… */
  readonly laneIds: number;
  /** A lane array of 0, 4, 8… */
  readonly rowOffsets: number;
  /** That of an address with no varying part. */
  readonly equalLanes: Pattern;
  /** For each four bits of a lane mask, the vector with those lanes set. */
  readonly maskVectors: number;
  /** A lane array of the linear addresses of the access at work. */
  readonly linearAddresses: number;
  /** Where the host gathers the parts of a scalar load that lies partly outside its allocation. */
  readonly staging: number;
  /** Where a computed jump leaves its 64-bit target. */
  readonly jumpTarget: number;
  private readonly temporaries: number;
  private readonly constants = new Map<string, number>();
  private nextFree = 0;
  private pageEnd = 0;

  constructor(
    readonly waveSize: WaveSize,
    private readonly memory: WebAssembly.Memory,
    private readonly reserve: (bytes: number) => number,
  ) {
    this.arrayBytes = waveSize * 4;
    const lanes = Array.from({ length: waveSize }, (_, lane) => lane);
    this.laneIds = this.constant(lanes);
    this.rowOffsets = this.constant(lanes.map((lane) => lane * 4));
    this.equalLanes = evenPattern(waveSize, 0);
    this.maskVectors = this.constant(Array.from({ length: 64 }, (_, word) => -(((word >> 2) >> (word & 3)) & 1)));
    this.linearAddresses = reserve(this.arrayBytes * (1 + TEMPORARY_COUNT) + 64);
    this.jumpTarget = this.linearAddresses + this.arrayBytes;
    this.staging = reserve(LOAD_SPAN_LIMIT);
    this.temporaries = this.jumpTarget + 64;
  }

  temporary(index: number): number {
    if (index >= TEMPORARY_COUNT) throw new Error('a block needs more temporaries than there are');
    return this.temporaries + index * this.arrayBytes;
  }

  /** Where these words are kept. Loading a vector is much cheaper than the way V8 builds a `v128.const`. */
  constant(words: readonly number[]): number {
    const key = words.join();
    const known = this.constants.get(key);
    if (known !== undefined) return known;
    const address = this.allocate(words.length * 4);
    new Uint32Array(this.memory.buffer, address, words.length).set(words);
    this.constants.set(key, address);
    return address;
  }

  /** A few bytes, aligned for vectors. */
  allocate(bytes: number): number {
    if (this.nextFree + bytes > this.pageEnd) {
      this.nextFree = this.reserve(PAGE_BYTES);
      this.pageEnd = this.nextFree + PAGE_BYTES;
    }
    const address = this.nextFree;
    this.nextFree += alignUp(bytes, CHUNK_BYTES);
    return address;
  }
}
