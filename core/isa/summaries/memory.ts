/** Instructions that leave the ALUs, by their full names. */
import { listOf } from '../../support/wording';
import { extend, type Rules, summarizer } from './rules';

const PLACES: Readonly<Record<string, string>> = {
  buffer: 'a buffer',
  global: 'global memory',
  flat: 'flat memory (global, LDS or scratch)',
  scratch: "the lane's scratch memory",
  ds: 'LDS',
  s: 'memory',
  s_buffer: 'a buffer',
  s_scratch: 'scratch memory',
  image: 'an image',
};
const PLACE = `(${Object.keys(PLACES).join('|')})`;

const IMAGE_OPTIONS: Readonly<Record<string, string>> = {
  b: 'a level-of-detail bias',
  c: 'a depth comparison',
  cl: 'a level-of-detail clamp',
  d: 'explicit derivatives',
  cd: 'coarse derivatives',
  g16: '16-bit gradients',
  l: 'an explicit level of detail',
  lz: 'level of detail zero',
  o: 'texel offsets',
  mip: 'an explicit mip level',
  pck: 'no format conversion',
  sgn: 'sign extension',
};

const describeData = summarizer({
  'ubyte|u8': 'a zero-extended byte',
  'sbyte|i8': 'a sign-extended byte',
  'byte|b8': 'a byte',
  'ushort|u16': 'a zero-extended 16-bit value',
  'sshort|i16': 'a sign-extended 16-bit value',
  'short|b16': '16 bits',
  dword: '32 bits',
  'dwordx(\\d+)': (words) => `${Number(words) * 32} bits`,
  'b(\\d+)': '$1 bits',
  format_x: 'one component, with format conversion,',
  'format_(xy|xyz|xyzw)': (components) => `${components.length} components, with format conversion,`,
  block: 'up to 32 consecutive VGPRs, chosen by M0,',
});

/** What an atomic does to the value in memory, which stands for X. */
const describeUpdate = summarizer({
  add: 'adds to X',
  pk_add: 'adds to X and to the one packed beside it',
  sub: 'subtracts from X',
  rsub: 'replaces X with the data minus it',
  'csub|sub_clamp': 'subtracts from X, stopping at zero',
  cond_sub: 'subtracts from X, unless that would go below zero',
  wrap: 'subtracts from X, or adds the second value if that would go below zero',
  inc: 'increments X, wrapping to zero after the given limit',
  dec: 'decrements X, wrapping from zero to the given limit',
  '(and|or|xor)': (operation) => `applies a bitwise ${operation.toUpperCase()} to X`,
  mskor: 'clears the bits of a mask in X, then sets those of a second value',
  '[suf]?min(?:_num)?': 'lowers X to the data, if that is smaller',
  '[suf]?max(?:_num)?': 'raises X to the data, if that is larger',
  'swap|wrxchg|storexchg': 'replaces X',
  'f?cmpswap|cmpst|cmpstore': 'replaces X if it equals a second value',
  ordered_add: 'adds to the upper half of X if its lower half holds the given id, and advances the id',
});

function summarizeAtomic(place: string, operation: string, noun: string): string | undefined {
  const update = describeUpdate(operation);
  return update && `Atomically ${update.replace(/\bX\b/, `a ${noun} in ${PLACES[place]}`)}`;
}

/** Older names carry no type: the first letter of the operation and `_x2` give it. */
function untypedNoun(operation: string, double: string): string {
  const bits = double === '' ? 32 : 64;
  if (/^f(min|max|cmp)/.test(operation)) return `${bits}-bit float`;
  if (/^s(min|max)/.test(operation)) return `signed ${bits}-bit integer`;
  return /^u(min|max)/.test(operation) ? `unsigned ${bits}-bit integer` : `${bits}-bit integer`;
}

function summarizeTransfer(place: string, direction: string, rest: string): string | undefined {
  const data = describeData(rest.replace(/d16(_hi)?_|_d16(_hi)?/, ''));
  if (data === undefined) return undefined;
  const isLoad = direction === 'load' || direction === 'read';
  const registers = describeRegisters(place, rest);
  const transfer = isLoad ? `Loads ${data} from ${PLACES[place]}` : `Stores ${data} to ${PLACES[place]}`;
  return registers === undefined ? transfer : `${transfer} ${isLoad ? 'into' : 'from'} ${registers}`;
}

function describeRegisters(place: string, rest: string): string | undefined {
  if (place === 's' || place.startsWith('s_')) return 'SGPRs';
  if (rest.includes('d16_hi')) return 'the high half of a VGPR';
  if (!rest.includes('d16')) return undefined;
  return rest.includes('format') ? '16-bit halves of VGPRs' : 'the low half of a VGPR';
}

function withOptions(summary: string, suffixes: string): string {
  const options = suffixes.split('_').flatMap((suffix) => IMAGE_OPTIONS[suffix] ?? []);
  return options.length === 0 ? summary : `${summary}, with ${listOf(options, 'and')}`;
}

const strideOf = (stride: string): string => (stride === '' ? 'one element' : '64 elements');

const LDS: Rules = {
  'ds_(?:read2|load_2addr)(st64|_stride64)?_<t>': (stride) =>
    `Loads two <t>s from LDS, at two offsets in units of ${strideOf(stride)}`,
  'ds_(?:write2|store_2addr)(st64|_stride64)?_<t>': (stride) =>
    `Stores two <t>s to LDS, at two offsets in units of ${strideOf(stride)}`,
  'ds_(?:wrxchg2|storexchg_2addr)(st64|_stride64)?_rtn_<t>': (stride) =>
    `Exchanges two <t>s with LDS, at two offsets in units of ${strideOf(stride)}`,
  'ds_read_b(\\d+)_tr_b(\\d+)': 'Loads $1 bits a lane of a matrix of $2-bit elements from LDS, transposing it',
  ds_permute_b32: "Sends each lane's value to the lane that its address names; it uses no LDS memory",
  ds_bpermute_b32: 'Fetches the value of the lane that the address names (4 times its number); it uses no LDS memory',
  ds_bpermute_fi_b32: 'Fetches the value of the lane that the address names, even an inactive one',
  ds_swizzle_b32: 'Moves values between lanes in a fixed pattern; it uses no LDS memory',
  ds_append: 'Adds the number of active lanes to a counter in LDS or GDS and returns its old value',
  ds_consume: 'Subtracts the number of active lanes from a counter in LDS or GDS and returns its old value',
  ds_ordered_count: 'Updates a counter in GDS, in the order in which the waves were launched',
  ds_condxchg32_rtn_b64: 'Exchanges two words with LDS, writing each only if its top bit is set',
  ds_add_gs_reg_rtn: 'Atomically adds to a stream-out register and returns its old value',
  ds_sub_gs_reg_rtn: 'Atomically subtracts from a stream-out register and returns its old value',
  'ds_bvh_stack\\w*': 'Pushes child nodes on a ray-traversal stack in LDS and pops what to visit next',
  ds_gws_init: 'Initialises a global wave sync resource, for use as a barrier or a semaphore',
  ds_gws_barrier: 'Waits at a barrier that spans workgroups',
  ds_gws_sema_v: 'Signals a global semaphore',
  ds_gws_sema_br: 'Signals a global semaphore several times at once',
  ds_gws_sema_p: 'Waits on a global semaphore',
  ds_gws_sema_release_all: 'Releases every wave that waits on a global semaphore',
  ds_nop: 'Does nothing, in the LDS pipeline',
  '(?:ds|lds)_param_load': "Loads an attribute's interpolation parameters from LDS into the lanes of each quad",
  '(?:ds|lds)_direct_load': 'Loads one value from the LDS address in M0 into all active quads',
  'ds_write_src2_<t>': 'Copies a <t> from one LDS address to another',
  'ds_(\\w+)_src2_<t>': (operation) =>
    extend(summarizeAtomic('ds', operation, '<t>'), ', taking the data from a second LDS address'),
  'ds_(\\w+)_rtn_<t>': (operation) => extend(summarizeAtomic('ds', operation, '<t>'), ', and returns the old value'),
  'ds_(\\w+)_<t>': (operation) => summarizeAtomic('ds', operation, '<t>'),
};

const IMAGES: Rules = {
  'image_sample(\\w*)': (suffixes) => withOptions('Samples an image through a sampler', suffixes),
  image_gather4h: 'Fetches one channel of four texels in a row',
  'image_gather4(\\w*)': (suffixes) => withOptions('Fetches one channel of a 2×2 block of texels', suffixes),
  'image_load(\\w*)': (suffixes) => withOptions('Loads a texel from an image', suffixes),
  'image_store(\\w*)': (suffixes) => withOptions('Stores a texel to an image', suffixes),
  image_msaa_load: 'Loads one channel of up to four samples from a multisampled image',
  image_get_resinfo: "Gives an image's size and number of mip levels",
  image_get_lod: 'Gives the level of detail that a sample would use',
  image_bvh_intersect_ray: 'Intersects a ray with a node of a bounding volume hierarchy',
  image_bvh64_intersect_ray: 'Intersects a ray with a node of a bounding volume hierarchy, given by 64 bits',
  image_bvh8_intersect_ray: 'Intersects a ray with an eight-wide node of a bounding volume hierarchy',
  image_bvh_dual_intersect_ray: 'Intersects a ray with two nodes of a bounding volume hierarchy',
  'image_atomic_(\\w+)_flt': (operation) => summarizeAtomic('image', operation, 'float'),
  'image_atomic_(\\w+)_int': (operation) => summarizeAtomic('image', operation, 'signed integer'),
  'image_atomic_(\\w+)_uint': (operation) => summarizeAtomic('image', operation, 'unsigned integer'),
  'exp|export': 'Sends positions, parameters or pixel colours to the next stage of the graphics pipeline',
};

const CACHES: Rules = {
  'buffer_gl([01])_inv': 'Invalidates the level-$1 vector cache',
  '(?:buffer|global)_inv': 'Invalidates the vector caches up to the given scope',
  buffer_invl2: 'Invalidates the lines of the L2 cache that hardware does not keep coherent',
  buffer_wbinvl1: 'Writes back and invalidates the L1 vector cache',
  buffer_wbinvl1_vol: 'Writes back and invalidates the volatile lines of the L1 vector cache',
  buffer_wbl2: 'Writes the dirty lines of the L2 cache back to memory',
  global_wb: 'Writes dirty cache lines back, up to the given scope',
  global_wbinv: 'Writes back and invalidates the caches up to the given scope',
  s_dcache_inv: 'Invalidates the scalar data cache',
  s_dcache_inv_vol: 'Invalidates the volatile lines of the scalar data cache',
  s_dcache_wb: 'Writes the scalar data cache back to memory',
  s_dcache_wb_vol: 'Writes the volatile lines of the scalar data cache back to memory',
  s_dcache_discard: 'Drops a line of the scalar data cache without writing it back',
  s_dcache_discard_x2: 'Drops two lines of the scalar data cache without writing them back',
  s_gl1_inv: 'Invalidates the level-1 cache',
  s_atc_probe: 'Probes the translation of an address ahead of its use',
  s_atc_probe_buffer: 'Probes the translation of an address in a buffer ahead of its use',
  s_prefetch_data: 'Fetches data into the scalar cache ahead of its use',
  s_buffer_prefetch_data: 'Fetches data of a buffer into the scalar cache ahead of its use',
  s_prefetch_data_pc_rel: 'Fetches data at an offset from this instruction into the scalar cache',
  s_prefetch_inst: 'Fetches code into the instruction cache ahead of its use',
  s_prefetch_inst_pc_rel: 'Fetches code at an offset from this instruction into the instruction cache',
};

const TRANSFERS: Rules = {
  '(ds|global)_(load|read|store|write)_(?:addtid_b32|dword_addtid)': (place, direction) =>
    extend(summarizeTransfer(place, direction, 'b32'), ", at a common base plus 4 times the lane's number"),
  'global_load_tr_b(64|128)': (bits) =>
    `Loads a matrix of ${Number(bits) / 8}-bit elements from global memory, transposing it`,
  [`${PLACE}_load_lds_(\\w+)`]: (place, data) => extend(summarizeTransfer(place, 'load', data), ' straight into LDS'),
  buffer_store_lds_dword: 'Stores 32 bits to a buffer straight from LDS',
  'tbuffer_(load|store)_(\\w+)': (direction, rest) =>
    extend(summarizeTransfer('buffer', direction, rest), ', in the format that the instruction gives'),
  [`${PLACE}_(load|read|store|write)_(\\w+)`]: summarizeTransfer,
  [`${PLACE}_atomic_(\\w+)_<t>`]: (place, operation) => summarizeAtomic(place, operation, '<t>'),
  [`${PLACE}_atomic_(\\w+?)(_x2)?`]: (place, operation, double) =>
    summarizeAtomic(place, operation, untypedNoun(operation, double)),
};

export const summarizeMemory = summarizer({ ...LDS, ...IMAGES, ...CACHES, ...TRANSFERS });
