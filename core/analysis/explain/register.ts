/** Where the value in a register comes from, and where it goes. */
import { printInstruction } from '../../isa/print';
import { accessesOf } from '../../isa/semantics/accesses';
import { countOf } from '../../support/wording';
import { argumentsIn, argumentsLoadedBy, type LoadedArgument } from '../kernel-arguments';
import { nameOfRegisters } from '../registers/names';
import { overlap, type RegisterRange } from '../registers/register-set';
import { originsOf, readersOf } from '../registers/value-flow';
import type { Routine } from '../routine';
import type { WrittenRegister } from '../source/written-operands';
import {
  code,
  type Explanation,
  heading,
  joined,
  link,
  type Passage,
  paragraph,
  type Span,
  type Text,
} from './explanation';
import { describeSpecialRegister } from './glossary/registers';

const MOST_PLACES = 8;
const ENTRY = -1;

/** An instruction of a routine, seen from the file at `path`. */
export interface Use {
  readonly routine: Routine;
  readonly index: number;
  readonly path: string;
}

export function explainRegister(use: Use, { operand, registers }: WrittenRegister): Explanation {
  const { graph } = use.routine;
  const instruction = graph.instructions[use.index];
  if (instruction === undefined) return [];
  const { reads, writes } = accessesOf(instruction, graph.machine);
  const isOwn = (access: (typeof reads)[number]): boolean => access.role === operand.role && overlap(access, registers);
  const name = nameOfRegisters(registers, graph.machine) ?? '';
  const description = describeSpecialRegister(name);
  return [
    heading(name, `${registers.count * 32} bits ${registers.file === 'vector' ? 'in each lane' : 'for the wave'}`),
    ...(description === undefined ? [] : [paragraph(description)]),
    ...(reads.some(isOwn) ? explainRead(use, registers) : []),
    ...(writes.some(isOwn) ? explainWrite(use, registers) : []),
  ];
}

export function explainArgumentLoad({ routine, index }: Use): Explanation {
  const items = argumentsLoadedBy(routine, index).map((loaded) => [
    code(nameOfRegisters(loaded.registers, routine.graph.machine) ?? ''),
    ' gets ',
    ...describeArgument(loaded),
  ]);
  return items.length === 0 ? [] : [{ kind: 'list', items }];
}

function explainRead(use: Use, registers: RegisterRange): Passage[] {
  const { graph } = use.routine;
  const { writes, reachesEntry } = originsOf(graph, use.index, registers);
  const shown = writes.slice(0, MOST_PLACES);
  const items = [
    ...(reachesEntry ? describeEntry(use.routine, registers) : []),
    ...shown.map((index) => describeWrite({ ...use, index }, registers)),
  ];
  if (writes.length > shown.length) items.push([countOf(writes.length - shown.length, 'more write')]);
  if (items.length === 0) return [];

  const sources = reachesEntry ? [ENTRY, ...shown] : shown;
  const readers = sources.flatMap((index) => readersOf(graph, index, registers));
  return [
    paragraph('The value read here comes from:'),
    { kind: 'list', items },
    liveRange(use, [...sources, ...writes, ...readers]),
  ];
}

function explainWrite(use: Use, registers: RegisterRange): Passage[] {
  const readers = readersOf(use.routine.graph, use.index, registers);
  if (readers.length === 0) return [paragraph('No instruction of this function names the value written here again.')];
  const sites = [
    ...new Map(readers.map((index) => use.routine.siteOf(index)).map((site) => [site.line, site])).values(),
  ];
  const links = joined(
    sites.slice(0, MOST_PLACES).map((site) => [link(site, use.path)]),
    ', ',
  );
  const rest = sites.length > MOST_PLACES ? ` and ${countOf(sites.length - MOST_PLACES, 'more line')}` : '';
  return [
    paragraph('The value written here is read on ', ...links, `${rest}.`),
    liveRange(use, [use.index, ...readers]),
  ];
}

function liveRange({ routine, path }: Use, indexes: readonly number[]): Passage {
  const first = indexes.reduce((lowest, index) => Math.min(lowest, index));
  const last = indexes.reduce((highest, index) => Math.max(highest, index));
  const start = first === ENTRY ? 'the entry' : link(routine.siteOf(first), path);
  return paragraph('Its writes and reads run from ', start, ' to ', link(routine.siteOf(last), path), '.');
}

function describeEntry(routine: Routine, registers: RegisterRange): Text[] {
  const values = routine.entryValues?.filter((value) => overlap(value, registers));
  if (values === undefined) return [['the entry']];
  if (values.length === 0) return [["the entry, where the kernel's descriptor puts nothing in it"]];
  return values.map((value) => {
    const preloaded = value.kernargOffset === undefined ? [] : argumentsIn(routine, value.kernargOffset, 4, value);
    const name = code(nameOfRegisters(value, routine.graph.machine) ?? '');
    return ['the entry, where ', name, ` is ${value.meaning}`, ...describeArguments(preloaded)];
  });
}

function describeWrite({ routine, index, path }: Use, registers: RegisterRange): Text {
  const instruction = routine.graph.instructions[index];
  const text = instruction === undefined ? '' : printInstruction(instruction, routine.graph.machine);
  const loaded = argumentsLoadedBy(routine, index).filter((argument) => overlap(argument.registers, registers));
  return [link(routine.siteOf(index), path), ': ', code(text), ...describeArguments(loaded)];
}

function describeArguments(loaded: readonly LoadedArgument[]): Span[] {
  return loaded.flatMap((argument) => [', ', ...describeArgument(argument)]);
}

function describeArgument({ argument, position }: LoadedArgument): Span[] {
  const { name, typeName, valueKind, size, offset } = argument;
  const place = `${countOf(size, 'byte')} at offset ${offset}`;
  if (valueKind.startsWith('hidden_')) return [code(valueKind), ` (${place})`];
  return ['argument ', name === undefined ? String(position) : code(name), ` (${typeName ?? valueKind}, ${place})`];
}
