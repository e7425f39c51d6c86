/** What the metadata note says about each kernel, whichever code object version wrote it. */

export interface Metadata {
  /** The whole document, under its own keys. */
  readonly document: MetadataValue;
  readonly kernels: readonly KernelMetadata[];
}

export type MetadataValue = string | number | bigint | boolean | null | MetadataValue[] | MetadataMap;

export interface MetadataMap {
  [key: string]: MetadataValue;
}

export interface KernelMetadata {
  readonly name: string;
  /** The descriptor's symbol, `.kd` included. */
  readonly symbol: string;
  /** Hidden arguments included. */
  readonly args: readonly KernelArgument[];
  readonly kernargSegmentSize: number | undefined;
  readonly kernargSegmentAlign: number | undefined;
  readonly groupSegmentSize: number | undefined;
  readonly privateSegmentSize: number | undefined;
  readonly wavefrontSize: number | undefined;
  readonly sgprCount: number | undefined;
  readonly vgprCount: number | undefined;
  readonly agprCount: number | undefined;
  readonly maxFlatWorkgroupSize: number | undefined;
  readonly requiredWorkgroupSize: readonly number[] | undefined;
}

export interface KernelArgument {
  readonly name: string | undefined;
  readonly typeName: string | undefined;
  readonly offset: number;
  readonly size: number;
  /** `by_value`, `global_buffer`, `dynamic_shared_pointer`, `hidden_block_count_x` and so on. */
  readonly valueKind: string;
  /** `f32`, `i32` and so on; older files have it. */
  readonly valueType: string | undefined;
  readonly addressSpace: string | undefined;
  readonly pointeeAlign: number | undefined;
  /** `read_only`, `write_only` or `read_write`. */
  readonly access: string | undefined;
  readonly isConst: boolean;
}
