import { WaveField } from '../../layout';
import { type Block, endingInputs } from '../flow/block';
import { emitAccess } from '../memory/access';
import { emitPlacement } from '../memory/direct';
import type { Code } from '../wasm/code';
import { i32 } from '../wasm/instructions';
import type { BlockContext } from './context';
import { emitPass } from './pass';
import { Scalars } from './scalars';
import { emptySchedule, scheduleBlock } from './schedule';

/** Whether a block's assumptions hold. They must depend only on the scalar registers at its start. */
export function emitAssumptions(context: BlockContext, block: Block): Code {
  context.blockLocals.reset();
  const scalars = new Scalars(context, emptySchedule(block, context.workspace.waveSize));
  return block.assumptions.map((assumption) => scalars.value(assumption)).reduce((all, one) => i32.and(all, one));
}

/** Writes all of a block but its ending, whose inputs the result holds. */
export function emitBlockBody(context: BlockContext, block: Block): Scalars {
  context.blockLocals.reset();
  const schedule = scheduleBlock(block, context.workspace.waveSize);
  const scalars = new Scalars(context, schedule);
  for (const stage of schedule.stages) {
    if (stage.kind === 'pass') emitPass(context, schedule, scalars, stage);
    else if (stage.kind === 'placement') emitPlacement(context, scalars, stage);
    else emitAccess(context, schedule, scalars, stage);
  }

  // Everything is computed from the old registers before the first of them is overwritten.
  for (const input of endingInputs(block.ending)) scalars.value(input);
  const stores = block.scalarWrites.map(({ index, value }) => {
    const { base, offset } = scalars.scalarRegister(index);
    return i32.store(base, offset, scalars.value(value));
  });
  context.code.push(stores);

  if (block.barrierSignals > 0) {
    const signals = i32.add(i32.load(context.wave.get, WaveField.barrierSignals), i32.const(block.barrierSignals));
    context.code.push(i32.store(context.wave.get, WaveField.barrierSignals, signals));
  }
  return scalars;
}
