/** The registers and wave state that have a name of their own. */
export const SPECIAL_REGISTERS: ReadonlyMap<string, string> = new Map([
  ['exec', 'The execution mask: vector instructions change only the lanes whose bit is set. Wave32 uses the low half.'],
  ['vcc', 'The vector condition code: a bit for each lane, where compares and carries go by default.'],
  ['scc', 'The scalar condition code: one bit, set by scalar compares and most scalar arithmetic.'],
  ['m0', 'A scalar that some instructions read implicitly: an LDS address, a register index or message data.'],
  ['null', 'Reads as zero, and discards what is written to it.'],
  ['flat_scratch', "The base address of the wave's scratch memory."],
  ['xnack_mask', 'The lanes whose memory access must be replayed after a page fault.'],
  ['vccz', 'Reads as 1 if no bit of VCC is set.'],
  ['execz', 'Reads as 1 if no lane is active.'],
  ['shared_base', 'The first flat address that reaches LDS.'],
  ['shared_limit', 'The last flat address that reaches LDS.'],
  ['private_base', 'The first flat address that reaches scratch memory.'],
  ['private_limit', 'The last flat address that reaches scratch memory.'],
  ['pops_exiting_wave_id', 'The id of the wave that last left an ordered pixel-shader section.'],
  ['lds_direct', 'Reads the value at the LDS address in M0, the same for all lanes.'],
]);

export function describeSpecialRegister(name: string): string | undefined {
  if (/^ttmp[\d[]/.test(name)) return 'A trap temporary: only the trap handler can write it.';
  return SPECIAL_REGISTERS.get(name.replace(/^src_|_(lo|hi)$/, ''));
}
