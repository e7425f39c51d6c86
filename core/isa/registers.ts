/**
 * One numbering of registers for all generations.
 *
 * Scalar numbers below 128 are gfx9's operand codes. Above them lies wave state that no operand
 * code names, so that definitions, analyses and the simulator treat it like any other register.
 */
export const Scalar = {
  /** Only where these are not ordinary SGPRs (gfx9). */
  flatScratchLo: 102,
  flatScratchHi: 103,
  xnackMaskLo: 104,
  xnackMaskHi: 105,
  vccLo: 106,
  vccHi: 107,
  ttmp0: 108,
  m0: 124,
  execLo: 126,
  execHi: 127,
  /** 0 or 1. */
  scc: 128,
  mode: 129,
  /** Simulated time, advanced by the instructions that read it. */
  clockLo: 130,
  clockHi: 131,
  /** The wave's place on the simulated device, from which the hardware id registers are built. */
  shaderEngine: 132,
  computeUnit: 133,
  simd: 134,
  waveSlot: 135,
  waveInGroup: 136,
  /** The first of 64 plain stores for `hwreg` ids that have no other home. */
  hardwareRegister0: 144,
} as const;

export const SCALAR_REGISTER_COUNT = 208;

/** Vector numbers: v0..v255, then a0..a255. */
export const FIRST_AGPR = 256;
export const VECTOR_REGISTER_COUNT = 512;

/** The high words of the address ranges through which flat instructions reach other memories. */
export const Aperture = {
  shared: 0x0001_0000,
  private: 0x0002_0000,
} as const;
