/**
 * Writes a region as one function. Its blocks follow each other inside nested WebAssembly blocks, so
 * that entry anywhere and forward jumps are single branches. Backward jumps go round a loop to the
 * entry table, unless a block jumps to itself.
 */
import { Scalar } from '../../../isa/registers';
import { WaveField } from '../../layout';
import { Exit } from '../engine';
import { type Block, hasGuesses } from '../flow/block';
import type { Step } from '../flow/block-builder';
import { linearTarget } from '../flow/region';
import { isAllOnes, isZero, type Node } from '../graph/node';
import { emitMatrixProduct } from '../matrix/product';
import { allLanes } from '../memory/lane-loops';
import { type Callee, type Code, flatten, Label } from '../wasm/code';
import { block, branch, branchIf, branchTable, call, either, loop, returns, UNREACHABLE, when } from '../wasm/control';
import { i32, i64 } from '../wasm/instructions';
import { type Local, LocalPool, type Locals } from '../wasm/locals';
import { emitAssumptions, emitBlockBody } from './block';
import type { BlockContext, ModuleContext } from './context';
import type { Scalars } from './scalars';

export type RegionFunction = (wave: number, block: number, startFuel: number) => Exit | Departure;

/** Reasons for leaving a region that the dispatcher and the engine see to. */
export const Departure = {
  /** The wave's `pc` is in another region. */
  elsewhere: 8,
  /** The wave's `pc` is that of the jump, and the workspace has its target. */
  computedJump: 9,
  /** The same, where the monitor wants the run to end after the jump. */
  halt: 10,
} as const;

export type Departure = (typeof Departure)[keyof typeof Departure];

interface Versions {
  readonly block: Block;
  /** Quicker ones for a wave whose lanes are all active. The first whose assumptions hold is taken. */
  readonly unmasked?: readonly Block[];
  /** The block with guesses, to try before the one without. */
  readonly guessing?: Block | undefined;
}

export interface PlacedBlock extends Versions {
  readonly pc: number;
  readonly steps: readonly Step[];
  readonly stride?: Stride | undefined;
}

/** In the debugging mode, a block that is taken only if nothing can stop a wave inside it. */
interface Stride {
  /** The address of a word that is set if it holds a breakpoint. */
  readonly obstacles: number;
  readonly pcs: readonly number[];
}

/** In the debugging mode, gives the address of a word that is set if there is a breakpoint at `pc`. */
export type BreakpointFlags = (pc: number) => number;

export function emitRegion(context: ModuleContext, blocks: readonly PlacedBlock[], flags?: BreakpointFlags): Callee {
  return context.module.function('region', ['i32'], (locals) =>
    new RegionEmitter(context, locals, blocks, flags).body(),
  );
}

interface Place extends PlacedBlock {
  readonly index: number;
  /** Ends where the block's code starts. */
  readonly entry: Label;
  /** Encloses the block's code. */
  readonly repeat: Label;
}

type Escapes = Pick<BlockContext, 'abandon' | 'wrongGuess'>;

function jumpsToItself({ pc, block: { ending } }: Place): boolean {
  return ending.kind === 'jump' && linearTarget(ending.target) === pc;
}

/** A call saves its return address, and a return takes it from a register. */
function endsWithTransfer({ steps }: Place): boolean {
  const effects = steps.at(-1)?.effects ?? [];
  return effects.some((effect) => effect.kind === 'jump' && (effects.length > 1 || effect.target.op !== 'constant'));
}

class RegionEmitter {
  private readonly context: Omit<BlockContext, 'code'>;
  private readonly wave: Code;
  private readonly nextBlock: Local;
  private readonly startFuel: Local;
  private readonly fuel: Code;
  private readonly dispatch = new Label();
  private readonly places: Map<number, Place>;

  constructor(
    context: ModuleContext,
    locals: Locals,
    blocks: readonly PlacedBlock[],
    private readonly breakpointFlags: BreakpointFlags | undefined,
  ) {
    const wave = locals.parameter('i32');
    this.nextBlock = locals.parameter('i32');
    this.startFuel = locals.parameter('i32');
    this.context = { ...context, wave, blockLocals: new LocalPool(locals), passLocals: new LocalPool(locals) };
    this.wave = wave.get;
    this.fuel = i32.load(this.wave, WaveField.fuel);
    this.places = new Map(
      blocks.map((placed, index) => [placed.pc, { ...placed, index, entry: new Label(), repeat: new Label() }]),
    );
  }

  body(): Code {
    const places = [...this.places.values()];
    let code = branchTable(
      this.nextBlock.get,
      places.map((place) => place.entry),
    );
    for (const place of places) code = [block(place.entry, code), this.emitPlace(place)];
    return [loop(this.dispatch, code), UNREACHABLE];
  }

  private emitPlace(place: Place): Code {
    const { breakpointFlags } = this;
    const code = [
      breakpointFlags ? this.stopIfAsked(place.pc, breakpointFlags) : [],
      place.stride ? this.emitStride(place, place.stride) : this.emitVersions(place, place),
    ];
    return jumpsToItself(place) ? loop(place.repeat, code) : code;
  }

  private emitStride(place: Place, { obstacles, pcs }: Stride): Code {
    const abandon = new Label();
    const longest = Math.max(...[place.block, ...(place.unmasked ?? [])].map((one) => one.instructionCount));
    const isHindered = [
      i32.ltS(this.fuel, i32.const(longest)),
      i32.load(i32.const(0), obstacles),
      this.context.monitor?.isWatching(this.wave, pcs) ?? i32.const(0),
    ].reduce((any, obstacle) => i32.or(any, obstacle));
    return [
      block(abandon, branchIf(isHindered, abandon), this.emitVersions(place, place, abandon)),
      this.leave(place.pc, Exit.hindered),
    ];
  }

  private emitVersions(place: Place, { block, unmasked = [], guessing }: Versions, abandon?: Label): Code {
    const versions = unmasked.map((version) => {
      if (version.assumptions.length === 0) return this.emitBlock(place, version, abandon);
      const context = { ...this.context, code: [] };
      const holds = emitAssumptions(context, version);
      return [context.code, when(holds, this.emitBlock(place, version, abandon))];
    });
    const masked = guessing ? this.emitBlock(place, guessing, abandon) : [];
    return [
      versions.length > 0 ? either(this.allLanesActive(), versions, masked) : masked,
      this.emitBlock(place, block, abandon),
    ];
  }

  private allLanesActive(): Code {
    const offset = WaveField.scalars + Scalar.execLo * 4;
    const isWave32 = this.context.workspace.waveSize === 32;
    const exec = isWave32 ? i64.extendU(i32.load(this.wave, offset)) : i64.load(this.wave, offset);
    return i64.eq(exec, allLanes(this.context));
  }

  /** The instruction at which the run began has no breakpoint. */
  private stopIfAsked(pc: number, flags: BreakpointFlags): Code {
    const isAtBreakpoint = i32.and(i32.load(i32.const(0), flags(pc)), i32.ne(this.fuel, this.startFuel.get));
    return [
      when(isAtBreakpoint, this.leave(pc, Exit.breakpoint)),
      when(i32.eqz(this.fuel), this.leave(pc, Exit.outOfFuel)),
    ];
  }

  /** It goes on to the code that follows only if a guess is wrong. */
  private emitBlock(place: Place, version: Block, abandon: Label | undefined): Code {
    const { profile, module } = this.context;
    if (!profile || !hasGuesses(version)) return this.emitWork(place, version, { abandon });
    const wrongGuess = new Label();
    const { hit, miss } = profile.scoring(module, version.accesses);
    return [block(wrongGuess, this.emitWork(place, version, { abandon, wrongGuess }, hit)), miss];
  }

  private emitWork(place: Place, block: Block, escapes: Escapes, afterBody: Code = []): Code {
    // Nobody watches the accesses of a stride.
    const monitor = place.stride ? undefined : this.context.monitor;
    // And in the debugging mode, only strides have a use for guesses.
    const profile = monitor ? undefined : this.context.profile;
    const context = { ...this.context, ...escapes, monitor, profile, code: [] };
    const scalars = emitBlockBody(context, block);
    const { ending, lastPc, instructionCount } = block;
    const action =
      ending.kind === 'host' || ending.kind === 'fault'
        ? call(context.host.act(context.module), this.wave, i32.const(context.host.addAction(lastPc, ending)))
        : [];
    const spendFuel = i32.store(this.wave, WaveField.fuel, i32.sub(this.fuel, i32.const(instructionCount)));
    const end = [afterBody, spendFuel, this.emitEnding(place, block, scalars)];
    if (escapes.abandon || escapes.wrongGuess) return [context.code, action, end];
    const work = [flatten(context.code), action];
    return [monitor?.around(context.module, this.wave, lastPc, work) ?? work, end];
  }

  private emitEnding(place: Place, { ending, lastPc, nextPc }: Block, scalars: Scalars): Code {
    switch (ending.kind) {
      case 'next':
        return this.goTo(place, nextPc);
      case 'matrixProduct':
        return [emitMatrixProduct(this.context, this.wave, ending), this.goTo(place, nextPc)];
      case 'exit':
        return this.leave(ending.exit === Exit.ended ? lastPc : nextPc, ending.exit);
      case 'jump': {
        if (isZero(ending.when)) return this.goTo(place, nextPc);
        const jump = this.jump(place, lastPc, ending.target, scalars);
        return isAllOnes(ending.when) ? jump : [when(scalars.value(ending.when), jump), this.goTo(place, nextPc)];
      }
      default:
        return this.leave(nextPc, Departure.elsewhere);
    }
  }

  private jump(from: Place, pc: number, target: Node, scalars: Scalars): Code {
    const linear = linearTarget(target);
    const { monitor, module, workspace } = this.context;
    const leave = (reason: Departure): Code => [
      i64.store(i32.const(0), workspace.jumpTarget, scalars.value(target)),
      this.leave(pc, reason),
    ];
    const halts = endsWithTransfer(from) && monitor?.reportJump(module, pc, i32.wrap(scalars.value(target)));
    const isNear = linear !== undefined && this.places.has(linear);
    return [
      halts ? when(halts, leave(Departure.halt)) : [],
      isNear ? this.goTo(from, linear) : leave(Departure.computedJump),
    ];
  }

  private goTo(from: Place, pc: number): Code {
    const to = this.places.get(pc);
    if (!to) return this.leave(pc, Departure.elsewhere);
    if (to.index > from.index) return branch(to.entry);
    // In the debugging mode every block looks at the fuel itself.
    const checkFuel = this.breakpointFlags
      ? []
      : when(i32.leS(this.fuel, i32.const(0)), this.leave(pc, Exit.outOfFuel));
    const repeats = to === from && jumpsToItself(from);
    return [checkFuel, repeats ? branch(to.repeat) : [this.nextBlock.set(i32.const(to.index)), branch(this.dispatch)]];
  }

  private leave(pc: number, reason: Exit | Departure): Code {
    return [i32.store(this.wave, WaveField.pc, i32.const(pc)), returns(i32.const(reason))];
  }
}
