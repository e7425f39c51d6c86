/** A linked program for one GPU, wherever it came from: our assembler, clang, or a file. */
import type { Machine, TargetId } from '../isa/target';
import type { KernelDescriptor } from './descriptor';
import type { KernelMetadata, Metadata } from './metadata';

/** Addresses count from the start of the image; a loader adds its own base, a multiple of 4096. */
export interface CodeObject {
  /** The wave size is that of the first kernel. Each kernel's own is in its descriptor. */
  readonly machine: Machine;
  readonly targetId: TargetId;
  readonly abi: Abi;
  /** The code object version, 2 to 6. It decides the layout of hidden arguments. */
  readonly version: number;
  /** Bytes of address space that the image needs. */
  readonly imageSize: number;
  /** The loaded sections, in address order. */
  readonly segments: readonly Segment[];
  /** Sections that are not loaded, such as `.debug_info`, with their relocations applied. */
  readonly otherSections: ReadonlyMap<string, Uint8Array>;
  /** Defined symbols, in address order. */
  readonly symbols: readonly ObjectSymbol[];
  /** What is left to do at load time. */
  readonly relocations: readonly LoadRelocation[];
  /** In address order. Empty for bare code. */
  readonly kernels: readonly Kernel[];
  readonly metadata: Metadata | undefined;
}

/** How kernels get their arguments: HSA's way, PAL's, or that of llc with no operating system. */
export type Abi = 'hsa' | 'pal' | 'plain';

export interface Segment {
  readonly name: string;
  readonly address: number;
  readonly size: number;
  /** May be shorter than `size`; the rest is zero. */
  readonly bytes: Uint8Array;
  readonly alignment: number;
  readonly executable: boolean;
  readonly writable: boolean;
}

export type SymbolType = 'function' | 'object' | 'none' | 'section' | 'kernelCode';
export type SymbolBinding = 'local' | 'global' | 'weak';

export interface ObjectSymbol {
  readonly name: string;
  readonly address: number;
  readonly size: number;
  readonly type: SymbolType;
  readonly binding: SymbolBinding;
}

export interface LoadRelocation {
  /** Where the value goes. */
  readonly address: number;
  /** An `R_AMDGPU_*` number. */
  readonly type: number;
  /** The name of a symbol that the image doesn't define. Without it, `addend` is an address in the image. */
  readonly undefinedSymbol: string | undefined;
  /** `addend` is the whole value, as for an absolute symbol, or a weak one that nothing defines. */
  readonly isAbsolute?: boolean;
  readonly addend: bigint;
}

export interface Kernel {
  /** The symbol, without `.kd`. */
  readonly name: string;
  /** The C++ name without namespaces, template arguments or parameters; else `name`. */
  readonly plainName: string;
  /** The address of the first instruction. */
  readonly entry: number;
  /** Absent where the settings come from `.AMDGPU.config` or PAL metadata. */
  readonly descriptorAddress: number | undefined;
  readonly descriptor: KernelDescriptor;
  readonly metadata: KernelMetadata | undefined;
}
