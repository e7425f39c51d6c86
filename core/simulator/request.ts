import type { Machine } from '../isa/target';
import type { Abi } from '../object/code-object';
import type { KernelDescriptor } from '../object/descriptor';
import type { KernelArgument } from '../object/metadata';
import type { Image } from './device/image';

export type Dimensions = readonly [x: number, y: number, z: number];

/** A kernel to run, and all that its launch gives it. */
export interface DispatchRequest {
  readonly image: Image;
  /** The wave size is the kernel's own. */
  readonly machine: Machine;
  readonly abi: Abi;
  /** The code object version. */
  readonly version: number;
  /** An address in the image, like `descriptorAddress`. */
  readonly entry: number;
  readonly descriptor: KernelDescriptor;
  readonly descriptorAddress: number | undefined;
  /** The arguments that the metadata lists, hidden ones included; undefined without metadata. */
  readonly declaredArguments: readonly KernelArgument[] | undefined;
  /** The kernel's own arguments, each at its offset. */
  readonly explicitArguments: Uint8Array;
  /** In workgroups. */
  readonly grid: Dimensions;
  /** In work-items. */
  readonly block: Dimensions;
  readonly dynamicLdsBytes: number;
  /** Scratch for each work-item beyond the descriptor's, used if the kernel has a dynamic stack. */
  readonly stackBytes: number;
  /** They take the place of what hardware would set up. */
  readonly registers: readonly RegisterSetting[];
}

/** Registers are numbered as in isa/registers.ts. */
export type RegisterSetting =
  | { readonly kind: 'scalar'; readonly index: number; readonly value: number }
  | { readonly kind: 'workgroupId'; readonly index: number; readonly axis: number }
  /** `workItem` counts through the workgroup. */
  | { readonly kind: 'vector'; readonly index: number; readonly valueOf: (workItem: number) => number };

export function volume([x, y, z]: Dimensions): number {
  return x * y * z;
}

/** The position of the `index`th point of a grid or block, in which x counts fastest. */
export function positionIn([width, height]: Dimensions, index: number): Dimensions {
  const row = Math.floor(index / width);
  return [index - row * width, row % height, Math.floor(row / height)];
}
