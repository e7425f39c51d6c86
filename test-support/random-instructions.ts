/** Seeded lines of assembly, right and wrong, to put to both Lanewise and llvm-mc. */
import { decode } from '../core/isa/decode';
import { writeField } from '../core/isa/formats/field';
import type { Opcode } from '../core/isa/opcode';
import { opcodesOf } from '../core/isa/opcodes';
import { printInstruction } from '../core/isa/print';
import { sampleInstruction } from '../core/isa/sample';
import { tableOf } from '../core/isa/tables/table';
import type { Machine } from '../core/isa/target';
import { pick, type Random } from './random';

const OPERANDS = `0 1 64 65 -1 -16 -17 255 4095 0xffff 0x8000 -32768 0x12345 0xffffffff -2147483648 0x100000000
  0x3c00 0x3f80 0x3f800000 0x3ff00000 0x3ff0000000000000 0xfffffffffffffff0 0.0 -0.0 0.5 -4.0 1.5 0.1 65536.0 1e-10
  0.15915494 0.15915494309189532 lit(1) lit(1.0) neg(1.0) abs(-2.0) -|0.5| neg(2) |1| neg(1.5)
  v1 v200 v[2:3] v[3:4] v[4:7] v1.l v2.h [v2,v3] a1 acc[2:3] -v1 |v1| -|v1| neg(v1) abs(v1) sext(v1) -v[2:3]
  s1 s5 s[2:3] s[3:4] s[4:7] s[4:11] [s2,s3] -s1 s102 ttmp1 ttmp[2:3] vcc vcc_lo vcc_hi exec exec_lo exec_hi m0 null
  flat_scratch flat_scratch_lo xnack_mask_hi scc vccz src_execz src_shared_base lds_direct`.split(/\s+/);

const MODIFIERS = `clamp mul:2 mul:1 div:2 glc slc dlc scc sc0 sc1 nt noglc gds lds tfe offen idxen offset:0 offset:4095
  offset:-1 offset:2048 offset0:255 op_sel:[0,0] op_sel:[1,0] op_sel:[0,1,0] op_sel:[0,0,1] op_sel:[0,0,0,1]
  op_sel_hi:[0,0] op_sel_hi:[1,1,1] op_sel_hi:[1,0,1] neg_lo:[1,0] neg_hi:[0,0,1] byte_sel:1 index_key:1 index_key:3
  cbsz:2 blgp:4   row_shl:1 row_mirror row_bcast:15 row_newbcast:1 row_share:1 wave_shr:1
  dpp8:[7,6,5,4,3,2,1,0] bound_ctrl:0 fi:1 dst_sel:WORD_1 src0_sel:BYTE_0 src1_sel:WORD_0 dst_unused:UNUSED_PAD
  th:TH_LOAD_NT th:TH_STORE_NT th:TH_DEFAULT th:TH_ATOMIC_RETURN scope:SCOPE_SYS
  d16 a16 unorm da done compr high format:22`.split(/\s+/);

/** The opcode with random values in some of its fields. */
export function randomEncoding(random: Random, opcode: Opcode, machine: Machine) {
  const sample = sampleInstruction(opcode, machine).words;
  const words = [...sample, random(2 ** 32), random(2 ** 32), random(2 ** 32), random(2 ** 16)];
  for (const field of opcode.layout.fields.values()) {
    if (field.constant !== undefined || field === opcode.layout.opcode || random(4) > 0) continue;
    writeField(field, words, (random(2 ** field.width) & ~(random(2) * 3 * Number(field.width > 6))) * field.scale);
  }
  return decode(machine, words, 0) ?? decode(machine, sample, 0);
}

/** The text of each opcode with random operands, as a disassembler prints it. */
export function printedLines(random: Random, machine: Machine) {
  return opcodesOf(machine.target).flatMap((opcode) => {
    const instruction = randomEncoding(random, opcode, machine);
    return instruction === undefined ? [] : [printInstruction(instruction, machine)];
  });
}

/** Each opcode's sample, changed as a person might write or miswrite it. */
export function writtenLines(random: Random, machine: Machine) {
  const aliases = [...tableOf(machine.target).aliases];
  return opcodesOf(machine.target).flatMap((opcode) => {
    const sample = decode(machine, sampleInstruction(opcode, machine).words, 0);
    if (sample === undefined) return [];
    const [name = '', ...rest] = printInstruction(sample, machine).split(' ');
    const names = [name, opcode.mnemonic, ...aliases.filter(([, to]) => to === opcode.mnemonic).map(([from]) => from)];
    const changed = change(random, random(4) === 0 ? change(random, rest) : rest);
    return [[pick(random, names), ...changed].join(' ')];
  });
}

function change(random: Random, words: string[]) {
  const position = random(words.length);
  const word = words[position] ?? '';
  const isOperand = /^(\[?[vsa]\[?\d|vcc|0x|\d|off\b)/.test(word);
  switch (random(isOperand ? 8 : 3)) {
    case 0:
      return [...words, pick(random, MODIFIERS)];
    case 1:
      return word.endsWith(',') || !isOperand ? words.toSpliced(position, 1) : words;
    case 2:
      return words.map((text) => text.replace(/\.[lh]/, ''));
    default:
      return words.with(position, pick(random, OPERANDS) + (word.endsWith(',') ? ',' : ''));
  }
}
