/** The names of modifiers. A format has a field of the same name for each that it supports. */

/** Written bare, with no value. */
export const FLAG_MODIFIERS: readonly string[] = [
  ['glc', 'slc', 'dlc', 'scc', 'sc0', 'sc1', 'nt', 'gds', 'lds', 'idxen', 'offen', 'tfe'],
  ['unorm', 'r128', 'a16', 'lwe', 'da', 'd16', 'done', 'compr', 'vm', 'row_en', 'clamp', 'high'],
].flat();

/** Written `name:[1,0,1]`, with an entry for each operand. */
export const BIT_LIST_MODIFIERS: readonly string[] = ['op_sel', 'op_sel_hi', 'neg_lo', 'neg_hi', 'neg'];

const VALUED_MODIFIERS: readonly string[] = [
  ['offset', 'offset0', 'offset1', 'format', 'th', 'scope', 'dmask', 'dim'],
  ['omod', 'byte_sel', 'index_key', 'bitop3', 'cbsz', 'abid', 'blgp'],
  ['dpp_ctrl', 'dpp8', 'row_mask', 'bank_mask', 'bound_ctrl', 'fi', 'dst_sel', 'dst_unused', 'src0_sel', 'src1_sel'],
  ['wait_exp', 'wait_vdst', 'wait_va_vdst', 'wait_vm_vsrc'],
].flat();

/** Modifiers that are never written under their own name. */
const SPELLED_OTHERWISE: Readonly<Partial<Record<string, readonly string[]>>> = {
  omod: ['mul', 'div'],
  dpp_ctrl: [
    ['quad_perm', 'row_shl', 'row_shr', 'row_ror', 'row_mirror', 'row_half_mirror', 'row_bcast', 'row_newbcast'],
    ['row_share', 'row_xmask', 'wave_shl', 'wave_rol', 'wave_shr', 'wave_ror'],
  ].flat(),
};

const CACHE_BITS = ['glc', 'slc', 'dlc', 'scc', 'sc0', 'sc1', 'nt', 'th', 'scope'];

const MODIFIERS = new Set([...FLAG_MODIFIERS, ...BIT_LIST_MODIFIERS, ...VALUED_MODIFIERS]);

const MODIFIERS_BY_SPELLING = new Map<string, string>([
  ...[...MODIFIERS].flatMap((name) => (SPELLED_OTHERWISE[name] ?? [name]).map((text) => [text, name] as const)),
  ...FLAG_MODIFIERS.map((name) => [`no${name}`, name] as const),
  ['inst_offset', 'offset'],
  ['dfmt', 'format'],
  ['nfmt', 'format'],
]);

/** The modifier that a written name sets: `mul` sets `omod`, and `noglc` sets `glc`. */
export function modifierSpelled(spelling: string): string | undefined {
  return MODIFIERS_BY_SPELLING.get(spelling);
}

export function spellingsOf(modifier: string): readonly string[] {
  return SPELLED_OTHERWISE[modifier] ?? [modifier];
}

/** The modifier that a field holds, if any. `byte_sel.result` is a second place for `byte_sel`. */
export function modifierOfField(fieldName: string): string | undefined {
  const name = fieldName.replace(/\..*/, '');
  return MODIFIERS.has(name) ? name : undefined;
}

/** These may be written in any order among themselves. */
export function isCacheBit(modifier: string): boolean {
  return CACHE_BITS.includes(modifier);
}
