import type { Generation } from '../target';
import { defineFormat, type ExtensionWords, type Format } from './format';

const DPP16 = 'src0=7:0 dpp_ctrl=16:8 row_mask=31:28 bank_mask=27:24 bound_ctrl=19 fi=18';
const DPP16_SOURCE_MODIFIERS = 'src0.neg=20 src0.abs=21 vsrc1.neg=22 vsrc1.abs=23';
const DPP8 = 'src0=7:0 dpp8=31:8';
const SDWA_SOURCES = `src0=7:0 src0_sel=18:16 src0.sext=19 src0.neg=20 src0.abs=21 src0.scalar=23
  src1_sel=26:24 vsrc1.sext=27 vsrc1.neg=28 vsrc1.abs=29 vsrc1.scalar=31`;
const SDWA_RESULT = 'clamp=13 omod=15:14 dst_sel=10:8 dst_unused=12:11';
const SDWA_COMPARE_RESULT = 'sdst=14:8 sdst.enable=15';

const THREE_SOURCES = 'vdst=7:0 src0=40:32 src1=49:41 src2=58:50';
const NEGATIONS = 'src0.neg=61 src1.neg=62 src2.neg=63';
const ABSOLUTES = 'src0.abs=8 src1.abs=9 src2.abs=10';
const HALVES = 'src0.half=11 src1.half=12 src2.half=13 vdst.half=14';
const PACKED = `${THREE_SOURCES} op_sel=13:11 op_sel_hi=60:59,14 index_key=12:11
  neg_lo=63:61 neg_hi=10:8 clamp=15 ${NEGATIONS} ${ABSOLUTES}`;
const MATRIX = 'cbsz=10:8 abid=14:11 blgp=63:61 neg=63:61 vdst.acc=15 src0.acc=59 src1.acc=60 src2.acc=15';

/** An instruction that loads two scales, and the matrix instruction that must follow it. */
const SCALED_MATRIX = `scale_op=22:16#0x2c matrix_encoding=95:87#0b110100111 op=86:80
  vdst=71:64 src0=104:96 src1=113:105 src2=122:114 scale_src0=40:32 scale_src1=49:41
  op_sel=13:11 op_sel_hi=60:59,14 cbsz=74:72 abid=78:75 blgp=127:125
  vdst.acc=79 src0.acc=123 src1.acc=124 src2.acc=79`;

const INTERPOLATION = 'op=17:16 vdst=25:18 vsrc=7:0 attr=15:8';

export function vectorFormats(generation: Generation): Format[] {
  const extensions = shortExtensions(generation, SDWA_RESULT);
  return [
    defineFormat('VOP2', '0', 'op=30:25 vdst=24:17 src0=8:0 vsrc1=16:9', extensions),
    defineFormat('VOP1', '0111111', 'op=16:9 vdst=24:17 src0=8:0', extensions),
    defineFormat('VOPC', '0111110', 'op=24:17 src0=8:0 vsrc1=16:9', shortExtensions(generation, SDWA_COMPARE_RESULT)),
    ...longFormats(generation),
  ];
}

/** The second half of a VOPD pair. The lowest bit of its `vdst` is the opposite of the first half's. */
export const SECOND_DUAL_FORMAT = defineFormat('VOPD', '110010', 'op=21:17 vdst=55:49*2 src0=40:32 vsrc1=48:41');

function shortExtensions(generation: Generation, sdwaResult: string): ExtensionWords {
  const hasSdwa = generation === 'gfx9' || generation === 'gfx10';
  return {
    sdwa: hasSdwa ? `${sdwaResult} ${SDWA_SOURCES}` : undefined,
    dpp16: `${DPP16} ${DPP16_SOURCE_MODIFIERS}`,
    dpp8: generation === 'gfx9' ? undefined : DPP8,
  };
}

function longFormats(generation: Generation): Format[] {
  const operands = `op=25:16 ${THREE_SOURCES} ${NEGATIONS} ${ABSOLUTES} sdst=14:8`;
  const interpolating = `${operands} attr=39:38,37:32 bitop3=63:61,10:8,60:59 high=40 op_sel=14:11 clamp=15 omod=60:59`;
  if (generation === 'gfx9') {
    return [
      defineFormat('VOP3', '110100', `${interpolating} bound_ctrl=12 fi=11`),
      defineFormat('VOP3PX2', '110100111', SCALED_MATRIX),
      defineFormat('VOP3P', '110100111', `op=22:16 ${PACKED} ${MATRIX}`),
      defineFormat('VINTRP', '110101', INTERPOLATION),
    ];
  }
  if (generation === 'gfx10') {
    return [
      defineFormat('VOP3', '110101', interpolating),
      defineFormat('VOP3P', '11001100', `op=22:16 ${PACKED}`),
      defineFormat('VINTRP', '110010', INTERPOLATION),
    ];
  }

  const dpp = { dpp16: DPP16, dpp8: DPP8 };
  const selects = 'op_sel=14:11 byte_sel=12,11 byte_sel.result=14:13';
  const direct = 'op=21:20 vdst=7:0 attr=15:8';
  return [
    defineFormat('VOP3', '110101', `${operands} ${selects} clamp=15 omod=60:59 ${HALVES}`, dpp),
    defineFormat('VOP3P', '11001100', `op=22:16 ${PACKED}`, dpp),
    defineFormat('VOPD', '110010', 'op=25:22 vdst=63:56 src0=8:0 vsrc1=16:9'),
    defineFormat(
      'VINTERP',
      '11001101',
      `op=22:16 ${THREE_SOURCES} ${NEGATIONS} clamp=15 op_sel=14:11 wait_exp=10:8 ${HALVES}`,
    ),
    generation === 'gfx11'
      ? defineFormat('LDSDIR', '11001110', `${direct} wait_vdst=19:16`)
      : defineFormat('VDSDIR', '11001110', `${direct} wait_va_vdst=19:16 wait_vm_vsrc=23`),
  ];
}
