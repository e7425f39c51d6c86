/** The keys that metadata is known to have. Others are allowed, and keep whatever they hold. */

export type Schema = ScalarSchema | ListSchema | MapSchema;

export interface ScalarSchema {
  readonly kind: 'string' | 'integer' | 'boolean';
  readonly oneOf?: readonly string[];
}

export interface ListSchema {
  readonly kind: 'list';
  readonly item: Schema;
  readonly length?: number;
}

export interface MapSchema {
  readonly kind: 'map';
  readonly members: ReadonlyMap<string, Schema>;
  readonly required: readonly string[];
}

const STRING: Schema = { kind: 'string' };
const INTEGER: Schema = { kind: 'integer' };
const BOOLEAN: Schema = { kind: 'boolean' };

const words = (text: string): string[] => text.trim().split(/\s+/);
const oneOf = (values: readonly string[]): Schema => ({ kind: 'string', oneOf: values });
const list = (item: Schema, length?: number): Schema => ({ kind: 'list', item, length });
const all = (schema: Schema, keys: string): Record<string, Schema> =>
  Object.fromEntries(words(keys).map((key) => [key, schema]));

function map(required: Record<string, Schema>, optional: Record<string, Schema>): MapSchema {
  return {
    kind: 'map',
    members: new Map(Object.entries({ ...required, ...optional })),
    required: Object.keys(required),
  };
}

const HIDDEN_ARGUMENTS = [
  ...words('block_count group_size remainder global_offset').flatMap((name) => [`${name}_x`, `${name}_y`, `${name}_z`]),
  ...words(`none grid_dims printf_buffer hostcall_buffer heap_v1 default_queue completion_action multigrid_sync_arg
    dynamic_lds_size private_base shared_base queue_ptr`),
];
const VALUE_KINDS = [
  ...words('by_value global_buffer dynamic_shared_pointer sampler image pipe queue'),
  ...HIDDEN_ARGUMENTS.map((name) => `hidden_${name}`),
];

const ARGUMENT = map(
  { ...all(INTEGER, '.size .offset'), '.value_kind': oneOf(VALUE_KINDS) },
  {
    ...all(STRING, '.name .type_name .value_type'),
    ...all(BOOLEAN, '.is_const .is_restrict .is_volatile .is_pipe'),
    ...all(oneOf(words('read_only write_only read_write')), '.access .actual_access'),
    '.pointee_align': INTEGER,
    '.address_space': oneOf(words('private global constant local generic region')),
  },
);

const KERNEL = map(
  {
    ...all(STRING, '.name .symbol'),
    ...all(
      INTEGER,
      '.kernarg_segment_size .kernarg_segment_align .group_segment_fixed_size .private_segment_fixed_size',
    ),
    ...all(INTEGER, '.wavefront_size .sgpr_count .vgpr_count .max_flat_workgroup_size'),
  },
  {
    ...all(INTEGER, '.agpr_count .sgpr_spill_count .vgpr_spill_count'),
    // LLVM writes the first spelling, and documents the second.
    ...all(INTEGER, '.max_num_workgroups_x .max_num_workgroups_y .max_num_workgroups_z'),
    ...all(INTEGER, '.max_num_work_groups_x .max_num_work_groups_y .max_num_work_groups_z'),
    ...all(STRING, '.vec_type_hint .device_enqueue_symbol .kind'),
    ...all(list(INTEGER, 3), '.reqd_workgroup_size .workgroup_size_hint .cluster_dims'),
    '.args': list(ARGUMENT),
    '.language': oneOf(['OpenCL C', 'OpenCL C++', 'HCC', 'HIP', 'OpenMP', 'Assembler']),
    '.language_version': list(INTEGER, 2),
    ...all(BOOLEAN, '.uses_dynamic_stack .uniform_work_group_size .workgroup_processor_mode'),
  },
);

export const HSA_SCHEMA = map(
  { 'amdhsa.version': list(INTEGER, 2), 'amdhsa.kernels': list(KERNEL) },
  { 'amdhsa.target': STRING, 'amdhsa.printf': list(STRING) },
);

const VERSION_2_ARGUMENT = map(
  {},
  {
    ...all(STRING, 'Name TypeName ValueKind ValueType AddrSpaceQual AccQual ActualAccQual'),
    ...all(INTEGER, 'Size Offset Align PointeeAlign'),
    ...all(BOOLEAN, 'IsConst IsRestrict IsVolatile IsPipe'),
  },
);

const VERSION_2_PROPERTIES = {
  ...all(INTEGER, 'KernargSegmentSize KernargSegmentAlign GroupSegmentFixedSize PrivateSegmentFixedSize WavefrontSize'),
  ...all(INTEGER, 'NumSGPRs NumVGPRs MaxFlatWorkGroupSize NumSpilledSGPRs NumSpilledVGPRs'),
  ...all(BOOLEAN, 'IsDynamicCallStack IsXNACKEnabled'),
};

const VERSION_2_KERNEL = map(
  { Name: STRING },
  {
    ...all(STRING, 'SymbolName Language'),
    LanguageVersion: list(INTEGER),
    Attrs: map(
      {},
      { ...all(list(INTEGER), 'ReqdWorkGroupSize WorkGroupSizeHint'), ...all(STRING, 'VecTypeHint RuntimeHandle') },
    ),
    Args: list(VERSION_2_ARGUMENT),
    CodeProps: map({}, VERSION_2_PROPERTIES),
  },
);

export const VERSION_2_SCHEMA = map(
  { Version: list(INTEGER) },
  { Printf: list(STRING), Kernels: list(VERSION_2_KERNEL) },
);

export const PAL_SCHEMA = map({}, {});
