/** Node 20 keeps relaxed SIMD behind a flag of the whole process, which later versions complain about. */
import { setFlagsFromString } from 'node:v8';

const FLAG = 'experimental-wasm-relaxed-simd';
const NEEDS_FLAG = process.versions.node.startsWith('20.');

export function enableRelaxedSimd(): void {
  if (NEEDS_FLAG) setFlagsFromString(`--${FLAG}`);
}

/** Only while no other thread may be compiling. */
export function resetRelaxedSimd(): void {
  if (NEEDS_FLAG) setFlagsFromString(`--no-${FLAG}`);
}
