/** Names an instruction for a message. */
import type { PlacedInstruction } from '../assembler/assembly';
import { decode } from '../isa/decode';
import { printInstruction } from '../isa/print';
import type { Machine } from '../isa/target';
import { wordsOf } from '../object/bytes';
import type { CodeObject } from '../object/code-object';
import { DwarfError } from '../object/dwarf/cursor';
import { sourceLinesOf } from '../object/dwarf/lines';
import { debugInfoOf, type SourceLine } from '../object/dwarf/scopes';
import { serviceCallsOf } from '../simulator/services/calls';
import { describePlace } from '../support/diagnostic';
import { hex } from '../support/wording';
import { isLibraryFile } from '../toolchain/library-files';
import type { Program } from './program';

const LONGEST_INSTRUCTION_BYTES = 20;

/**
 * `address` is one in the code object. Source gives `file:line`. A code object gives the instruction's text, after
 * the `file:line` of its debug information or else a symbol and an offset.
 */
export function describeInstructionAt(program: Program, machine: Machine, address: number): string {
  const instructions = program.assembly?.instructions ?? [];
  const placed = instructions.findLast((candidate) => candidate.address <= address && candidate.size > 0);
  if (placed === undefined) return describeInObject(program, machine, address);
  const place = describeInSource(placed);
  return address < placed.address + placed.size ? place : `after ${place}`;
}

function describeInSource({ range, site, call, origin }: PlacedInstruction): string {
  const details = [
    ...(call === undefined ? [] : [`in ${call.name} at ${describePlace(range)}`]),
    ...(origin === undefined || origin.line === 0 ? [] : [`compiled from ${origin.file}:${origin.line}`]),
  ];
  return details.length === 0 ? describePlace(site) : `${describePlace(site)} (${details.join(', ')})`;
}

function describeInObject({ path, object }: Program, machine: Machine, address: number): string {
  const segment = object.segments.findLast((candidate) => candidate.executable && candidate.address <= address);
  if (segment === undefined) return `${path}: ${hex(address)}`;
  const symbol = object.symbols.findLast(
    (candidate) => candidate.type !== 'section' && segment.address <= candidate.address && candidate.address <= address,
  );
  const { name, address: start } = symbol ?? segment;
  const offset = address - segment.address;
  const instruction = decode(machine, wordsOf(segment.bytes.subarray(offset, offset + LONGEST_INSTRUCTION_BYTES)), 0);
  // The trap that stands for a service would only puzzle.
  const isShown = instruction !== undefined && !serviceCallsOf(object, 0).has(address);
  const text = isShown ? ` (${printInstruction(instruction, machine)})` : '';
  const origin = originOf(object, address);
  return origin ? `${origin.file}:${origin.line}${text}` : `${path}: ${name}+${hex(address - start)}${text}`;
}

/** What was inlined from the library is named by the user's line that calls it. */
function originOf(object: CodeObject, address: number): SourceLine | undefined {
  try {
    const span = sourceLinesOf(object).spanAt(address);
    const isUsers = (place: SourceLine | undefined): boolean => !!place?.line && !isLibraryFile(place.file);
    if (!span || isUsers(span)) return span;
    const calls = debugInfoOf(object)
      .scopesAt(address)
      .map(({ call }) => call);
    return calls.findLast(isUsers) ?? (span.line > 0 ? span : undefined);
  } catch (error) {
    if (error instanceof DwarfError) return undefined;
    throw error;
  }
}
