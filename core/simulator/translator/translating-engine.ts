import { LONGEST_INSTRUCTION_WORDS } from '../../isa/instruction';
import { Scalar } from '../../isa/registers';
import { GLOBAL_APERTURE, WaveField } from '../layout';
import { Dispatcher, type Entry } from './dispatcher';
import { HostBridge } from './emit/host-bridge';
import { MonitorBridge } from './emit/monitor-bridge';
import { Departure, emitRegion, type PlacedBlock, type RegionFunction } from './emit/region';
import { Workspace } from './emit/workspace';
import { type Engine, type EngineOptions, Exit } from './engine';
import type { Step } from './flow/block-builder';
import { findRegion, type RegionBlock, type RegionShape } from './flow/region';
import type { InstructionReader } from './instruction-reader';
import { MemoryView } from './memory/view';
import { RegionProfile } from './profile';
import type { Strides } from './strides';
import { optimiseRegion } from './versions';
import { hasFusedMultiplyAdd } from './wasm/features';
import { ModuleBuilder } from './wasm/module';
import { Routines } from './wasm/routines';

/** Large enough to hold most loops, and small enough for V8's optimising compiler to be quick. */
const FUSED: RegionShape = { instructions: 600, joins: () => true };
const SINGLE: RegionShape = { instructions: 160, joins: () => false };

export class TranslatingEngine implements Engine {
  readonly compiledRun: Dispatcher['run'];
  /** Of instructions. */
  translatedCount = 0;
  private readonly memory: MemoryView;
  private readonly workspace: Workspace;
  private readonly monitor: MonitorBridge | undefined;
  private readonly routines: Routines;
  private readonly bridge: HostBridge;
  /** By the value of MODE, then by address. */
  private readonly entries = new Map<number, Map<number, Entry>>();
  private readonly dispatcher: Dispatcher;
  /** All regions of a loop get their guesses at once. A debugger must answer in between, so each run takes one. */
  private readonly postponed: (() => void)[] = [];

  constructor(
    private readonly options: EngineOptions,
    private readonly readInstruction: InstructionReader,
    /** In the debugging mode, it makes this the engine that takes strides. */
    private readonly strides?: Strides,
  ) {
    const { machine, memory, host } = options;
    this.memory = new MemoryView(memory);
    this.workspace = new Workspace(machine.waveSize, memory, (bytes) => host.reserve(bytes));
    this.routines = new Routines(memory);
    this.bridge = new HostBridge(host, this.memory, this.workspace);
    this.monitor = options.monitor && new MonitorBridge(options.monitor, this.bridge, this.memory);
    this.dispatcher = new Dispatcher(options, this.memory, this.workspace.jumpTarget);
    this.compiledRun = this.dispatcher.run;
  }

  run(wave: number): Exit {
    if (this.postponed.length > 0) {
      this.postponed.shift()?.();
      this.options.monitor?.translated?.();
    }
    const startFuel = this.options.mode === 'fast' ? 0 : this.fuelOf(wave);
    return this.finishRun(wave, this.compiledRun(wave, startFuel), startFuel);
  }

  finishRun(wave: number, firstReason: Exit | Departure, startFuel = 0): Exit {
    const { monitor } = this.options;
    for (let reason = firstReason; ; reason = this.compiledRun(wave, startFuel)) {
      if (reason === Departure.computedJump) this.followJump(wave);
      else if (reason === Departure.halt) {
        this.followJump(wave);
        return Exit.outOfFuel;
      } else if (reason === Departure.elsewhere) {
        const { translatedCount } = this;
        this.provideEntry(wave);
        const wasSlow = this.translatedCount > translatedCount && monitor?.translated?.();
        if (wasSlow && this.fuelOf(wave) < startFuel) return Exit.outOfFuel;
      } else return reason;
    }
  }

  setBreakpoint(pc: number, enabled: boolean): void {
    if (this.codeWordsAt(pc) > 0) this.memory.setWord(this.dispatcher.breakpointFlag(pc), Number(enabled));
    this.strides?.update(pc, this.memory);
  }

  private fuelOf(wave: number): number {
    return this.memory.word(wave + WaveField.fuel) | 0;
  }

  /** How many whole words of code there are from `pc` on. */
  private codeWordsAt(pc: number): number {
    const range = this.options.code.find(({ start, end }) => start <= pc && pc < end);
    return range && pc % 4 === 0 ? Math.floor((range.end - pc) / 4) : 0;
  }

  private followJump(wave: number): void {
    const low = this.memory.word(this.workspace.jumpTarget);
    const high = this.memory.word(this.workspace.jumpTarget + 4);
    if (high !== GLOBAL_APERTURE || this.codeWordsAt(low) === 0) {
      // An instruction that faults is not charged for.
      this.memory.setWord(wave + WaveField.fuel, this.fuelOf(wave) + 1);
      this.options.host.badJump(wave, (BigInt(high) << 32n) | BigInt(low));
    }
    this.memory.setWord(wave + WaveField.pc, low);
  }

  private provideEntry(wave: number): void {
    const pc = this.memory.word(wave + WaveField.pc);
    const mode = this.memory.word(wave + WaveField.scalars + Scalar.mode * 4);
    const entry =
      this.entries.get(mode)?.get(pc) ??
      this.translate(pc, mode) ??
      this.options.host.fault(wave, 'the wave ran past the end of the code; is s_endpgm missing?');
    this.dispatcher.setEntry(pc, mode, entry);
  }

  private translate(pc: number, mode: number): Entry | undefined {
    const shape = this.options.mode === 'fast' ? FUSED : (this.strides?.shape() ?? SINGLE);
    const find = (): RegionBlock[] => findRegion(pc, (address) => this.readStep(address, mode), shape);
    const region = find();
    if (region.length === 0) return undefined;
    this.translatedCount += region.reduce((count, { steps }) => count + steps.length, 0);
    const index = shape === SINGLE ? this.dispatcher.addRegion(this.compile(region)) : this.addFastRegion(region, find);

    const entries = this.entries.get(mode) ?? new Map<number, Entry>();
    this.entries.set(mode, entries);
    for (const [block, placed] of region.entries()) {
      if (!entries.has(placed.pc)) entries.set(placed.pc, { region: index, block });
    }
    return entries.get(pc);
  }

  /** Keeping the graphs of all regions would cost more than finding the few busy ones again. */
  private addFastRegion(region: readonly RegionBlock[], findAgain: () => RegionBlock[]): number {
    const compile = (blocks: readonly RegionBlock[]): RegionFunction =>
      this.compile(
        this.strides?.prepare(blocks, profile, this.workspace, this.memory) ??
          optimiseRegion(blocks, this.workspace.waveSize, profile),
        profile,
      );
    const replace = (): void => this.dispatcher.replaceRegion(index, compile(findAgain()));
    const profile: RegionProfile = new RegionProfile(this.bridge, this.memory, this.workspace, () => {
      if (this.strides) this.postponed.push(replace);
      else replace();
    });
    const index = this.dispatcher.addRegion(compile(region));
    return index;
  }

  private compile(blocks: readonly PlacedBlock[], profile?: RegionProfile): RegionFunction {
    const { options, routines, workspace, monitor } = this;
    const module = new ModuleBuilder();
    const isRelaxed = !options.portable && hasFusedMultiplyAdd();
    const main = emitRegion(
      { module, routines, workspace, host: this.bridge, monitor, profile, isRelaxed },
      blocks,
      options.mode === 'debug' ? (address) => this.dispatcher.breakpointFlag(address) : undefined,
    );
    return module.instantiate(main, options.memory);
  }

  private readStep(pc: number, mode: number): Step | undefined {
    const length = Math.min(this.codeWordsAt(pc), LONGEST_INSTRUCTION_WORDS);
    return length === 0 ? undefined : this.readInstruction(this.memory.words(pc, length), pc, mode);
  }
}
