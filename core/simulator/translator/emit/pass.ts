/** Writes one pass: a loop over the wave's lanes, four at a time, with the values in locals. */
import { splitMaskedWrite } from '../flow/block';
import { argument, fixedRegister, implies, isConstant, type Node } from '../graph/node';
import { loopOverChunks } from '../memory/lane-loops';
import { when } from '../wasm/control';
import { i32, v128 } from '../wasm/instructions';
import { Chunk } from './chunk';
import type { BlockContext } from './context';
import { beginProbe } from './probe';
import type { Scalars } from './scalars';
import type { Pass, Schedule } from './schedule';

/** A pass with fewer statements costs less than a mispredicted branch around them. */
const WORTH_SKIPPING = 16;

export function emitPass(context: BlockContext, schedule: Schedule, scalars: Scalars, pass: Pass): void {
  context.passLocals.reset();
  const offset = context.passLocals.take('i32');
  const chunk = new Chunk(context, schedule, scalars, pass, offset.get);

  for (const node of pass.kept) chunk.keep(node);
  const ballots = pass.ballots.map((ballot) => ({ ballot, bits: chunk.collect(ballot) }));
  const probeEndings = pass.probes.map((probe) => beginProbe(context, scalars, chunk, probe));
  storeWrites(chunk, scalars, pass);

  const mask = chunk.code.length >= WORTH_SKIPPING ? commonMask(pass) : undefined;
  const body = mask ? when(chunk.fourBits(mask), chunk.code) : chunk.code;
  context.code.push(loopOverChunks(context, offset, [body, chunk.advance]));
  for (const { ballot, bits } of ballots) scalars.define(ballot, bits);
  for (const endProbe of probeEndings) endProbe();
}

/** A lane mask outside of which the pass changes nothing, so that chunks with none of its lanes can be skipped. */
function commonMask({ kept, ballots, probes, writes }: Pass): Node | undefined {
  const masked = writes.map(splitMaskedWrite);
  if (kept.length + probes.length > 0 || masked.some(({ rest }) => rest !== undefined)) return undefined;
  const conditions = [...ballots.map((ballot) => argument(ballot, 0)), ...masked.flatMap((write) => write.conditions)];
  const conjuncts = (node: Node): Node[] => (node.op === 'and' ? node.args.flatMap(conjuncts) : [node]);
  const bit = conditions
    .slice(0, 1)
    .flatMap(conjuncts)
    .find((node) => node.op === 'laneBit' && conditions.every((condition) => implies(condition, node)));
  return bit && argument(bit, 0);
}

function storeWrites(chunk: Chunk, scalars: Scalars, { writes }: Pass): void {
  // Under register indexing any store may hit any source, so all values come first.
  const isIndexed = writes.some(({ index }) => !isConstant(index)) || chunk.readsIndexedRegister;
  if (isIndexed) for (const { value } of writes) chunk.vector(value);
  for (const { index, value } of writes) {
    const vector = chunk.vector(value);
    chunk.readBeforeOverwriting(fixedRegister(index));
    const { base, offset } = scalars.vectorRegister(index);
    chunk.code.push(v128.store(i32.add(base, chunk.offset), offset, vector));
  }
}
