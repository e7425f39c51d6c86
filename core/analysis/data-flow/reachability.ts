/** Code that no path reaches, and paths that leave the code. */
import type { Assembly } from '../../assembler/assembly';
import { type Block, type FlowGraph, leavesRoutine, oncePerGraph, runsOffEnd } from '../flow/flow-graph';
import type { Finding } from '../report';
import type { Routine } from '../routine';

/** Padding, and ends that are written out of caution. */
const FILLER = /^(s_nop|s_code_end|s_endpgm|s_branch|v_illegal|s_trap)$/;

const reachedFromEntry = oncePerGraph((graph) => reachedFrom(graph.blocks.slice(0, 1)));
const sideEntries = new WeakMap<Assembly, ReadonlySet<number>>();

/** Bare code may be a fragment, or have several entries, so it isn't judged. */
export function findStrayCode(routine: Routine): Finding[] {
  const { graph, source, assembly } = routine;
  if (source.kind === 'bare') return [];
  const reached = reachedFromEntry(graph);
  const unreached = graph.blocks.filter((block) => !reached.has(block) && firstOfSubstance(graph, block) !== undefined);
  if (unreached.length === 0 || mayJumpAnywhere(routine)) return openEnd(graph, reached);

  const entries = sideEntriesOf(assembly);
  const entered = reachedFrom(
    unreached.filter((block) => hasEntry(block, (index) => entries.has(source.first + index))),
  );
  const dead = unreached.filter((block) => !entered.has(block));
  const starts = dead.filter(({ id }, position) => dead[position - 1]?.id !== id - 1);
  return [...starts.flatMap((block) => describeUnreachable(graph, block)), ...openEnd(graph, reached)];
}

function describeUnreachable(graph: FlowGraph, block: Block): Finding[] {
  const index = firstOfSubstance(graph, block);
  const message = 'no path leads to the code that starts here';
  return index === undefined ? [] : [{ index, severity: 'hint', code: 'style/unreachable', message, faded: true }];
}

function openEnd(graph: FlowGraph, reached: ReadonlySet<Block>): Finding[] {
  const last = graph.blocks.at(-1);
  if (last === undefined || !reached.has(last) || !runsOffEnd(graph, last)) return [];
  // A bad line may be the end, and a call may never return.
  if (graph.footprints[last.end - 1]?.isOpaque) return [];
  const message = 'the wave runs on past the end of the code: s_endpgm or a jump is missing';
  return [{ index: last.end - 1, severity: 'hint', code: 'style/no-end', message }];
}

/** A bad line may be a jump. A function's register jump is its return, but a kernel's goes to a computed address. */
function mayJumpAnywhere({ graph, source }: Routine): boolean {
  return [...reachedFromEntry(graph)].some(
    (block) =>
      graph.instructions.slice(block.first, block.end).includes(undefined) ||
      (source.kind === 'kernel' && leavesRoutine(graph, block)),
  );
}

function firstOfSubstance(graph: FlowGraph, { first, end }: Block): number | undefined {
  const instructions = graph.instructions.slice(first, end);
  // Data among the code may happen to decode.
  if (instructions.includes(undefined)) return undefined;
  const offset = instructions.findIndex((instruction) => !FILLER.test(instruction?.mnemonic ?? ''));
  return offset < 0 ? undefined : first + offset;
}

function hasEntry({ first, end }: Block, isEntry: (index: number) => boolean): boolean {
  for (let index = first; index < end; index++) if (isEntry(index)) return true;
  return false;
}

/** Instructions that another routine branches to, or whose address is taken. */
function sideEntriesOf(assembly: Assembly): ReadonlySet<number> {
  const known = sideEntries.get(assembly);
  if (known !== undefined) return known;
  const entries = new Set<number>();
  for (const { first, end } of assembly.functions) {
    for (const { branchTarget, reference } of assembly.instructions.slice(first, end)) {
      if (branchTarget !== undefined && branchTarget >= first && branchTarget < end) continue;
      entries.add(branchTarget ?? assembly.symbols.get(reference ?? '')?.instructionIndex ?? -1);
    }
  }
  sideEntries.set(assembly, entries);
  return entries;
}

function reachedFrom(roots: readonly Block[]): ReadonlySet<Block> {
  // A set's iterator also visits what is added on the way.
  const reached = new Set(roots);
  for (const block of reached) for (const successor of block.successors) reached.add(successor);
  return reached;
}
