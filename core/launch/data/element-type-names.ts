/** Apart from element-types.ts, so that the command line can describe a launch without loading any arithmetic. */
export const ELEMENT_TYPE_NAMES = [
  'i8',
  'i16',
  'i32',
  'i64',
  'u8',
  'u16',
  'u32',
  'u64',
  'f16',
  'bf16',
  'f32',
  'f64',
] as const;
