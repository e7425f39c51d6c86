/** Field values to try with each opcode number: LLVM decodes many opcodes only if certain bits are set or clear. */
import type { Format } from '../../core/isa/formats/format';

type Settings = Record<string, number>;

const VGPR = 256;
const EXEC = 126;
const DWORD = 6;
const IDENTITY_QUAD_PERM = 0xe4;
const ROW_BROADCAST = 0x151;
const ALL_CHANNELS = 15;

const SOURCES: Settings[] = [
  {},
  { src0: VGPR },
  { src0: VGPR, src1: VGPR },
  { src0: VGPR, src1: VGPR, src2: VGPR },
  { src1: VGPR },
];
const NO_SCALAR_BASE: Settings[] = [{}, { saddr: 0x7c }, { saddr: 0x7d }, { saddr: 0x7f }];
const RETURNING: Settings[] = [{ glc: 1, th: 1 }, {}];
const FLAT = combine(RETURNING, NO_SCALAR_BASE);
const BUFFER = combine([{ format: 1 }], [{}, { glc: 1, th: 1 }, { lds: 1 }]);
const IMAGE = combine(
  [{}, { dim: 6 }, { unorm: 1, r128: 1 }, { r128: 1 }],
  [{ dmask: 1 }, { dmask: 3 }, { dmask: ALL_CHANNELS }],
);

const BY_FORMAT: Partial<Record<string, Settings[]>> = {
  SOPK: [{}, { simm16: 1 }],
  SOPP: [{ simm16: 1 }, {}],
  SOP1: [{}, { ssrc0: 0x80 }],
  SMEM: [{ imm: 1, 'soffset.enable': 1, offset: 4 }, { imm: 1 }, {}, { imm: 1, glc: 1 }],
  VOP1: [{ src0: VGPR }, {}],
  VOP3: combine([{}, { vdst: EXEC }], SOURCES),
  VOP3P: combine([{ op_sel_hi: 7 }, {}], SOURCES),
  VOP3PX2: [{ src0: VGPR, src1: VGPR, src2: VGPR, scale_src0: VGPR, scale_src1: VGPR, abid: 1 }],
  VINTERP: [{ src0: VGPR, src1: VGPR, src2: VGPR }],
  DS: [{}, { gds: 1 }],
  MUBUF: BUFFER,
  MTBUF: BUFFER,
  VBUFFER: BUFFER,
  FLAT,
  GLOBAL: FLAT,
  SCRATCH: FLAT,
  VFLAT: FLAT,
  VGLOBAL: FLAT,
  VSCRATCH: FLAT,
  MIMG: IMAGE,
  VIMAGE: IMAGE,
  VSAMPLE: IMAGE,
  EXP: [{ en: ALL_CHANNELS }],
  VEXPORT: [{ en: ALL_CHANNELS }],
};

const BY_EXTENSION: Record<string, Settings[]> = {
  dpp8: [{}],
  dpp16: [{ dpp_ctrl: IDENTITY_QUAD_PERM }, { dpp_ctrl: ROW_BROADCAST }],
  sdwa: combine(
    [{ 'sdst.enable': 1 }, {}],
    [{ dst_sel: DWORD, src0_sel: DWORD, src1_sel: DWORD }, { dst_sel: DWORD, src0_sel: DWORD }, {}],
  ),
};

export function startingPoints(format: Format): Settings[] {
  const all = combine(BY_EXTENSION[format.extension ?? ''] ?? [{}], BY_FORMAT[format.name] ?? [{}]);
  const applicable = all.map((settings) => Object.entries(settings).filter(([name]) => format.fields.has(name)));
  const distinct = new Map(applicable.map((entries) => [entries.join(), Object.fromEntries(entries)]));
  return [...distinct.values()];
}

function combine(outer: readonly Settings[], inner: readonly Settings[]): Settings[] {
  return outer.flatMap((first) => inner.map((second) => ({ ...first, ...second })));
}
