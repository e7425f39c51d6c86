/** The role and type of an operand. LLVM's text shows neither, so they come from the field and the mnemonic. */
import type { ConstantType } from '../../core/isa/constants';
import type { OperandRole, OperandType } from '../../core/isa/instruction';
import type { OperandFacts } from './operand-facts';

const ROLES_BY_FIELD: Partial<Record<string, OperandRole>> = {
  attr: 'attribute',
  target: 'exportTarget',
  addr: 'vaddr',
  vaddr: 'vaddr',
  saddr: 'saddr',
  soffset: 'soffset',
  srsrc: 'resource',
  ssamp: 'sampler',
  data: 'data0',
  data0: 'data0',
  data1: 'data1',
};

const SOURCE_ROLES: readonly OperandRole[] = ['src0', 'src1', 'src2', 'src3', 'src4'];

/** SOPK opcodes that read the register in their `sdst` field. */
const READS_DESTINATION_FIELD = /^s_(cmpk_|setreg|waitcnt_|cbranch_i_fork)/;
const WRITES_MEMORY = /_(store|atomic)/;
const HAS_CARRY_IN = /cndmask|_co_ci_|addc_|subb/;
const MATRIX = /mfma|wmma|swmmac/;
const ALU_FORMAT = /^(SOP|VOP|VINT)/;

export function rolesOf(mnemonic: string, operands: readonly OperandFacts[]): OperandRole[] {
  const sources = [...SOURCE_ROLES];
  return operands.map((operand, index) => fixedRole(mnemonic, operand, index) ?? sources.shift() ?? 'src4');
}

function fixedRole(mnemonic: string, operand: OperandFacts, index: number): OperandRole | undefined {
  const { field, notation } = operand;
  if (field === 'addr' && mnemonic.startsWith('ds_gws')) return 'data0';
  if (field in ROLES_BY_FIELD) return ROLES_BY_FIELD[field];
  if (notation !== undefined) return notation === 'parameter' ? undefined : 'simm';
  switch (field) {
    case 'vdst':
      return /^[va]/.test(operand.accepts) ? 'vdst' : 'sdst';
    case 'sdst':
      return READS_DESTINATION_FIELD.test(mnemonic) ? undefined : 'sdst';
    case 'vcc':
      return index <= 1 ? 'sdst' : undefined;
    case 'sdata':
      return WRITES_MEMORY.test(mnemonic) ? 'data0' : 'sdst';
    case 'vdata':
      return WRITES_MEMORY.test(mnemonic) ? 'data0' : 'vdst';
    case 'sbase':
      return operand.count === 4 ? 'resource' : 'saddr';
    default:
      return undefined;
  }
}

/** `constants` is what LLVM takes a constant to be, in this or another encoding of the instruction. */
export function typeOf(
  { mnemonic, format }: { mnemonic: string; format: string },
  role: OperandRole,
  operand: OperandFacts,
  constants: ConstantType | undefined,
): OperandType {
  if (operand.notation !== undefined) return 'immediate';
  if (!ALU_FORMAT.test(format)) return role === 'soffset' ? 'b32' : 'words';
  if (isLaneMask(mnemonic, role, operand)) return 'laneMask';
  if (constants === 'twice_f16') return 'pk_f16';

  const named = namedType(mnemonic, role);
  const isFloat = named.startsWith('f') || named.startsWith('bf');
  if (MATRIX.test(mnemonic)) {
    if (constants === undefined || role !== 'src2') return 'words';
    return constants === 'b64' ? 'f64' : constants === 'b32' && mnemonic.includes('_f32') ? 'f32' : constants;
  }
  if (operand.count > 2) return 'words';
  if (format === 'VINTERP') return /h/i.test(operand.accepts) ? 'f16' : 'f32';

  const isPacked = isPackedOperand(mnemonic, role);
  if (operand.count === 2) {
    if (constants === 'pk_b32' || (isPacked && named.endsWith('32'))) return isFloat ? 'pk_f32' : 'pk_b32';
    return constants === 'f64' || named === 'f64' ? 'f64' : 'b64';
  }
  if (isPacked && named.endsWith('16')) return `pk_${halfType(named)}`;
  // LLVM reads the constants of a few 16-bit operands as another type. Hardware goes by the instruction.
  const isScalarHalf = mnemonic.startsWith('s_') && named === 'f16' && !mnemonic.includes('_hi_');
  if (isScalarHalf || (named === 'b16' && mnemonic.includes('ldexp'))) return halfType(named);
  if (constants !== undefined && constants !== 'b32') return constants;
  if (constants === undefined && named.endsWith('16')) return halfType(named);
  const isSeedOrSelector = /_cvt_\w*(sr|u8)_/.test(mnemonic) && role !== 'src0' && !operand.accepts.includes('A');
  return (named === 'f32' && !isSeedOrSelector) || (isFloat && operand.accepts.includes('A')) ? 'f32' : 'b32';
}

/** Whether LLVM turns a number in this operand's place into the same bits as it would for `type`. */
export function readsConstantsAs({ constants, accepts }: OperandFacts, type: OperandType): boolean {
  const family = (name: ConstantType): string => {
    if (/32$|^pk_b16$|^words$/.test(name)) return '32';
    // Only a literal tells a packed operand from a single one, or an f64 from an integer.
    return accepts.includes('l') ? name : name.replace('pk_', '').replace('f64', 'b64');
  };
  return constants === undefined || family(constants) === family(type);
}

function halfType(named: string): 'f16' | 'bf16' | 'b16' {
  return named === 'f16' || named === 'bf16' ? named : 'b16';
}

function isLaneMask(mnemonic: string, role: OperandRole, operand: OperandFacts): boolean {
  if (!mnemonic.startsWith('v_')) return false;
  if (operand.field === 'vcc' || operand.field === 'sdst') return true;
  return role === 'sdst' ? mnemonic.startsWith('v_cmp') : role === 'src2' && HAS_CARRY_IN.test(mnemonic);
}

/** In `v_cvt_f32_i32` the first type is the result's and the last the sources'. */
function namedType(mnemonic: string, role: OperandRole): string {
  const types = mnemonic.match(/(?<=_)(?:bf|fp|[fiub]|iu)\d+(?=_|$)/g) ?? [];
  const isExponentOrClass = role === 'src1' && /ldexp|class|trig_preop/.test(mnemonic);
  if (isExponentOrClass) return mnemonic.endsWith('16') ? 'b16' : 'b32';
  if (/^v_(fma|mad)_mix|^v_interp_p(10|1l)/.test(mnemonic) && role === 'vdst' && !/mix(lo|hi)/.test(mnemonic)) {
    return 'f32';
  }
  if (mnemonic.includes('sad_') || (mnemonic.includes('ubyte') && role !== 'vdst')) return 'b32';
  const isAccumulator = role === 'src2' && /^v_(dot|mad_[iu])/.test(mnemonic);
  return (role.endsWith('dst') || isAccumulator ? types[0] : types.at(-1)) ?? 'b32';
}

function isPackedOperand(mnemonic: string, role: OperandRole): boolean {
  if (mnemonic.startsWith('v_pk_')) return true;
  if (mnemonic.includes('dot2')) return role === 'src0' || role === 'src1';
  const convertsPair = /_cvt_\w*pk/.test(mnemonic) || mnemonic.includes('_pack_');
  return convertsPair && role.endsWith('dst');
}
