/**
 * How compiled code asks the simulator for a service. Our headers (toolchain/include/lanewise/services.h) put an
 * `s_trap` in line, and note in a section of their own its address, the service and the registers that the compiler
 * chose. So a service takes no call, no stack and no frame, and any other `s_trap` still stops the run.
 */
import type { WaveAccess } from '../../isa/semantics/effect';
import type { WaveSize } from '../../isa/target';
import { viewOf } from '../../object/bytes';
import type { CodeObject } from '../../object/code-object';
import { decodeText } from '../../support/files';

export interface ServiceCall {
  readonly name: string;
  /** The result, if there is one, and then the arguments. */
  readonly operands: readonly ServiceOperand[];
}

/** One VGPR, or a pair. */
export interface ServiceOperand {
  readonly register: number;
  readonly isWide: boolean;
}

/** Makes what a call does to a wave, or undefined if the operands don't fit the service. */
export type Service = (
  operands: readonly ServiceOperand[],
  waveSize: WaveSize,
) => ((wave: WaveAccess) => void) | undefined;

/** Each entry is a 64-bit address and a C string such as `pow v[0:1] v[2:3] v[4:5]`. */
const SECTION = '.lanewise.services';
const ADDRESS_BYTES = 8;

/** By linear address, for an image that is loaded at `imageStart`. */
export function serviceCallsOf({ otherSections }: CodeObject, imageStart: number): Map<number, ServiceCall> {
  const calls = new Map<number, ServiceCall>();
  const section = otherSections.get(SECTION) ?? new Uint8Array();
  for (let offset = 0; offset + ADDRESS_BYTES < section.length; ) {
    const end = section.indexOf(0, offset + ADDRESS_BYTES);
    if (end < 0) break;
    const [name = '', ...operands] = decodeText(section.subarray(offset + ADDRESS_BYTES, end)).split(' ');
    calls.set(imageStart + viewOf(section).getUint32(offset, true), { name, operands: operands.map(parseOperand) });
    offset = end + 1;
  }
  return calls;
}

function parseOperand(text: string): ServiceOperand {
  return { register: Number(/\d+/.exec(text)?.[0]), isWide: text.includes(':') };
}
