/** What the metadata note says about each kernel, whichever code object version wrote it. */
import { alignUp } from './bytes';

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

export function interpretMetadata(document: MetadataValue): Metadata {
  const current = listAt(document, 'amdhsa.kernels').map(readKernel);
  return { document, kernels: [...current, ...listAt(document, 'Kernels').map(readVersion2Kernel)] };
}

/** One document with the kernels of all. */
export function mergeDocuments(documents: readonly MetadataValue[]): MetadataValue | undefined {
  const [first] = documents;
  const kernels = documents.flatMap((document) => listAt(document, 'amdhsa.kernels'));
  return isMetadataMap(first) && kernels.length > 0 ? { ...first, 'amdhsa.kernels': kernels } : first;
}

/** The document that stands for PAL's older list of register numbers and values. */
export function palRegisterDocument(pairs: readonly number[]): MetadataValue {
  const registers: MetadataMap = {};
  for (let index = 0; index + 1 < pairs.length; index += 2) registers[String(pairs[index])] = pairs[index + 1] ?? 0;
  return { 'amdpal.pipelines': [{ '.registers': registers }] };
}

export function isMetadataMap(value: MetadataValue | undefined): value is MetadataMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function memberAt(map: MetadataValue | undefined, key: string): MetadataValue | undefined {
  return isMetadataMap(map) && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function listAt(map: MetadataValue | undefined, key: string): MetadataValue[] {
  const value = memberAt(map, key);
  return Array.isArray(value) ? value : [];
}

export function numberAt(map: MetadataValue | undefined, key: string): number | undefined {
  const value = memberAt(map, key);
  return ['number', 'bigint', 'boolean'].includes(typeof value) ? Number(value) : undefined;
}

export function textAt(map: MetadataValue | undefined, key: string): string | undefined {
  const value = memberAt(map, key);
  return typeof value === 'string' ? value : undefined;
}

function readKernel(kernel: MetadataValue): KernelMetadata {
  const name = textAt(kernel, '.name') ?? '';
  return {
    name,
    symbol: textAt(kernel, '.symbol') ?? `${name}.kd`,
    args: listAt(kernel, '.args').map(readArgument),
    kernargSegmentSize: numberAt(kernel, '.kernarg_segment_size'),
    kernargSegmentAlign: numberAt(kernel, '.kernarg_segment_align'),
    groupSegmentSize: numberAt(kernel, '.group_segment_fixed_size'),
    privateSegmentSize: numberAt(kernel, '.private_segment_fixed_size'),
    wavefrontSize: numberAt(kernel, '.wavefront_size'),
    sgprCount: numberAt(kernel, '.sgpr_count'),
    vgprCount: numberAt(kernel, '.vgpr_count'),
    agprCount: numberAt(kernel, '.agpr_count'),
    maxFlatWorkgroupSize: numberAt(kernel, '.max_flat_workgroup_size'),
    requiredWorkgroupSize: workgroupSize(listAt(kernel, '.reqd_workgroup_size')),
  };
}

function readArgument(argument: MetadataValue): KernelArgument {
  return {
    name: textAt(argument, '.name'),
    typeName: textAt(argument, '.type_name'),
    offset: numberAt(argument, '.offset') ?? 0,
    size: numberAt(argument, '.size') ?? 0,
    valueKind: textAt(argument, '.value_kind') ?? 'by_value',
    valueType: textAt(argument, '.value_type'),
    addressSpace: textAt(argument, '.address_space'),
    pointeeAlign: numberAt(argument, '.pointee_align'),
    access: textAt(argument, '.actual_access') ?? textAt(argument, '.access'),
    isConst: numberAt(argument, '.is_const') === 1,
  };
}

function readVersion2Kernel(kernel: MetadataValue): KernelMetadata {
  const name = textAt(kernel, 'Name') ?? '';
  const properties = memberAt(kernel, 'CodeProps');
  return {
    name,
    symbol: `${name}.kd`,
    args: readVersion2Arguments(listAt(kernel, 'Args')),
    kernargSegmentSize: numberAt(properties, 'KernargSegmentSize'),
    kernargSegmentAlign: numberAt(properties, 'KernargSegmentAlign'),
    groupSegmentSize: numberAt(properties, 'GroupSegmentFixedSize'),
    privateSegmentSize: numberAt(properties, 'PrivateSegmentFixedSize'),
    wavefrontSize: numberAt(properties, 'WavefrontSize'),
    sgprCount: numberAt(properties, 'NumSGPRs'),
    vgprCount: numberAt(properties, 'NumVGPRs'),
    agprCount: undefined,
    maxFlatWorkgroupSize: numberAt(properties, 'MaxFlatWorkGroupSize'),
    requiredWorkgroupSize: workgroupSize(listAt(memberAt(kernel, 'Attrs'), 'ReqdWorkGroupSize')),
  };
}

/** Version 2 gives alignments in place of offsets, and spells `global_buffer` as `GlobalBuffer`. */
function readVersion2Arguments(list: readonly MetadataValue[]): KernelArgument[] {
  let end = 0;
  return list.map((argument) => {
    const wordAt = (key: string): string | undefined =>
      textAt(argument, key)
        ?.replace(/(?<=[a-z])(?=[A-Z])/g, '_')
        .toLowerCase()
        .replace('multi_grid', 'multigrid');
    const size = numberAt(argument, 'Size') ?? 0;
    const offset = numberAt(argument, 'Offset') ?? alignUp(end, numberAt(argument, 'Align') || 1);
    end = offset + size;
    return {
      name: textAt(argument, 'Name'),
      typeName: textAt(argument, 'TypeName'),
      offset,
      size,
      valueKind: wordAt('ValueKind') ?? 'by_value',
      valueType: wordAt('ValueType'),
      addressSpace: wordAt('AddrSpaceQual'),
      pointeeAlign: numberAt(argument, 'PointeeAlign'),
      access: wordAt('ActualAccQual') ?? wordAt('AccQual'),
      isConst: numberAt(argument, 'IsConst') === 1,
    };
  });
}

/** 0, 0, 0 stands for no requirement. */
function workgroupSize(list: readonly MetadataValue[]): number[] | undefined {
  return list.length === 3 && list.some(Number) ? list.map(Number) : undefined;
}
