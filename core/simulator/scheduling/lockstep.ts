/**
 * The scheduler's short cut for the usual case, in which all waves of a workgroup come to each barrier, and
 * to their end, in the same pass. For as long as they do, it goes from wave to wave and from workgroup to
 * workgroup inside WebAssembly: for a short wave, a trip through JavaScript costs as much as its work.
 */
import type { DeviceMemory } from '../device/device-memory';
import { WaveField } from '../layout';
import type { DispatchPlan } from '../plan';
import { type Engine, Exit } from '../translator/engine';
import { type Callee, type Code, Label } from '../translator/wasm/code';
import { block, branch, branchIf, call, either, loop, when } from '../translator/wasm/control';
import { i32 } from '../translator/wasm/instructions';
import type { Local, Locals } from '../translator/wasm/locals';
import { ModuleBuilder } from '../translator/wasm/module';
import { groupLayoutOf, type Workgroup } from '../wave';
import type { WorkgroupStarter } from '../entry/workgroup-starter';

export interface LockstepLimits {
  /** For each run of a wave. */
  readonly quantum: number;
  /** What each run costs beyond its instructions. */
  readonly runFuel: number;
  /** No pass begins once this is spent. */
  readonly fuel: number;
  /** How many of the workgroups that follow in x may take this one's place as it ends. */
  readonly successors: number;
}

/** Where it left off: in a pass of the workgroup that is `advanced` places further on. */
export interface LockstepResult {
  readonly advanced: number;
  readonly spent: number;
  readonly barriersPassed: number;
  /** How many waves have run in that pass. All but the last gave `commonExit`. */
  readonly wavesRun: number;
  readonly commonExit: Exit;
  /** As `Engine.compiledRun` gives it. */
  readonly lastReason: number;
}

/** All waves of the workgroup must be ready, and past the same barriers. */
export type Lockstep = (group: Workgroup, limits: LockstepLimits) => LockstepResult;

const RESULT_WORDS = 6;

export function compileLockstep(
  memory: DeviceMemory,
  plan: DispatchPlan,
  engine: Engine,
  start: WorkgroupStarter,
): Lockstep {
  const resultAddress = memory.reserve("the scheduler's results", RESULT_WORDS * 4);
  const result = memory.words(resultAddress, RESULT_WORDS);
  const module = new ModuleBuilder();
  const runWave = module.import(engine.compiledRun, ['i32', 'i32'], ['i32']);
  const startGroup = module.import(start, ['i32', 'i32', 'i32', 'i32', 'i32']);
  const main = module.function('lockstep', [], (locals) =>
    lockstepCode(locals, plan, { runWave, startGroup, resultAddress }),
  );
  const run = module.instantiate<(...args: number[]) => void>(main, memory.wasm);

  return ({ storage, index, x, y, z, waves }, { quantum, runFuel, fuel, successors }) => {
    run(storage, index, x, y, z, waves[0]?.barriersPassed ?? 0, quantum, runFuel, fuel, successors);
    const [advanced = 0, spent = 0, barriersPassed = 0, wavesRun = 0, commonExit = 0, lastReason = 0] = result;
    return { advanced, spent, barriersPassed, wavesRun, commonExit: commonExit as Exit, lastReason };
  };
}

interface Links {
  readonly runWave: Callee;
  readonly startGroup: Callee;
  readonly resultAddress: number;
}

function lockstepCode(locals: Locals, plan: DispatchPlan, { runWave, startGroup, resultAddress }: Links): Code {
  const parameter = (): Local => locals.parameter('i32');
  const variable = (): Local => locals.local('i32');
  const [storage, index, x, y, z, barriersPassed] = [
    parameter(),
    parameter(),
    parameter(),
    parameter(),
    parameter(),
    parameter(),
  ];
  const [quantum, runFuel, fuel, successors] = [parameter(), parameter(), parameter(), parameter()];
  const [advanced, spent, wavesRun, commonExit, reason, wave] = [
    variable(),
    variable(),
    variable(),
    variable(),
    variable(),
    variable(),
  ];
  const add = (local: Local, amount: Code): Code => local.set(i32.add(local.get, amount));
  const one = i32.const(1);
  const [leave, nextPass, nextWave] = [new Label(), new Label(), new Label()];

  const signalledOnce = i32.eq(i32.load(wave.get, WaveField.barrierSignals), i32.add(barriersPassed.get, one));
  const isAtNextBarrier = i32.and(i32.eq(reason.get, i32.const(Exit.barrier)), signalledOnce);
  const isInStep = i32.and(
    i32.eq(reason.get, commonExit.get),
    i32.or(i32.eq(reason.get, i32.const(Exit.ended)), isAtNextBarrier),
  );
  const pass = loop(
    nextWave,
    wave.set(i32.add(storage.get, i32.mul(wavesRun.get, i32.const(groupLayoutOf(plan).waveStride)))),
    i32.store(wave.get, WaveField.fuel, quantum.get),
    reason.set(call(runWave, wave.get, quantum.get)),
    add(spent, i32.add(runFuel.get, i32.sub(quantum.get, i32.load(wave.get, WaveField.fuel)))),
    when(i32.eqz(wavesRun.get), commonExit.set(reason.get)),
    add(wavesRun, one),
    branchIf(i32.eqz(isInStep), leave),
    branchIf(i32.ltU(wavesRun.get, i32.const(plan.wavesPerGroup)), nextWave),
  );
  const startSuccessor = [
    branchIf(i32.eq(advanced.get, successors.get), leave),
    add(advanced, one),
    i32.store(storage.get, WaveField.successorCount, i32.add(i32.load(storage.get, WaveField.successorCount), one)),
    call(startGroup, storage.get, i32.add(index.get, advanced.get), i32.add(x.get, advanced.get), y.get, z.get),
    barriersPassed.set(i32.const(0)),
  ];
  const passes = loop(
    nextPass,
    pass,
    branchIf(i32.leU(fuel.get, spent.get), leave),
    either(i32.eq(reason.get, i32.const(Exit.ended)), startSuccessor, add(barriersPassed, one)),
    wavesRun.set(i32.const(0)),
    branch(nextPass),
  );
  const results = [advanced, spent, barriersPassed, wavesRun, commonExit, reason];
  return [block(leave, passes), results.map((local, word) => i32.store(i32.const(resultAddress), word * 4, local.get))];
}
