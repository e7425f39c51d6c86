/** The modifiers whose values are words of their own, which must not be taken for symbols. */
export const NAMED_VALUES: ReadonlySet<string> = new Set([
  'th',
  'scope',
  'dim',
  'dst_sel',
  'dst_unused',
  'src0_sel',
  'src1_sel',
]);
