import { LONGEST_INSTRUCTION_WORDS } from '../../isa/instruction';
import { Scalar } from '../../isa/registers';
import { GLOBAL_APERTURE, WaveField } from '../layout';
import { Dispatcher, type Entry } from './dispatcher';
import { HostBridge } from './emit/host-bridge';
import { MonitorBridge } from './emit/monitor-bridge';
import { Departure, emitRegion, type PlacedBlock, type RegionFunction } from './emit/region';
import { Workspace } from './emit/workspace';
import { type Engine, type EngineOptions, type Exit } from './engine';
import type { Step } from './flow/block-builder';
import { findRegion, type RegionBlock, type RegionShape } from './flow/region';
import { MemoryView } from './memory/view';
import { RegionProfile } from './profile';
import { findStrides } from './strides';
import { optimiseRegion } from './versions';
import { hasFusedMultiplyAdd } from './wasm/features';
import { ModuleBuilder } from './wasm/module';
import { Routines } from './wasm/routines';

/** What the instruction that starts with `words` does, at `pc` and under a value of MODE. */
export type InstructionReader = (words: readonly number[], pc: number, mode: number) => Step;

/** Large enough to hold most loops, and small enough for V8's optimising compiler to be quick. */
const REGION_SHAPES: Record<EngineOptions['mode'], RegionShape> = {
  fast: { instructions: 600, fused: true },
  debug: { instructions: 160, fused: false },
};

/** Translating an instruction takes about as long as running this many. */
const FUEL_PER_TRANSLATION = 10_000;

export class TranslatingEngine implements Engine {
  readonly compiledRun: Dispatcher['run'];
  private readonly memory: MemoryView;
  private readonly workspace: Workspace;
  private readonly monitor: MonitorBridge | undefined;
  private readonly routines: Routines;
  private readonly bridge: HostBridge;
  /** By the value of MODE, then by address. */
  private readonly entries = new Map<number, Map<number, Entry>>();
  private readonly dispatcher: Dispatcher;
  /** Strides would slow the first stop, so they begin once running has cost about as much as translating. */
  private takesStrides = false;
  private fuelUntilStrides = 0;

  constructor(
    private readonly options: EngineOptions,
    private readonly readInstruction: InstructionReader,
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
    if (this.options.mode === 'fast') return this.finishRun(wave, this.compiledRun(wave, 0));
    const startFuel = this.fuelOf(wave);
    const exit = this.finishRun(wave, this.compiledRun(wave, startFuel), startFuel);
    this.fuelUntilStrides -= startFuel - this.fuelOf(wave);
    if (!this.takesStrides && this.fuelUntilStrides < 0) this.beginStrides();
    return exit;
  }

  finishRun(wave: number, firstReason: Exit | Departure, startFuel = 0): Exit {
    for (let reason = firstReason; ; reason = this.compiledRun(wave, startFuel)) {
      if (reason === Departure.computedJump) this.followJump(wave);
      else if (reason === Departure.elsewhere) this.provideEntry(wave);
      else return reason;
    }
  }

  setBreakpoint(pc: number, enabled: boolean): void {
    if (this.codeWordsAt(pc) > 0) this.memory.setWord(this.dispatcher.breakpointFlag(pc), Number(enabled));
  }

  /** All code is translated anew as waves come to it. */
  private beginStrides(): void {
    this.takesStrides = true;
    for (const entries of this.entries.values()) for (const pc of entries.keys()) this.dispatcher.clearEntry(pc);
    this.entries.clear();
  }

  private withStrides(region: readonly RegionBlock[]): readonly PlacedBlock[] {
    if (!this.takesStrides) return region;
    const { machine, monitor } = this.options;
    const strides = findStrides(region, machine.waveSize, (pc) => monitor?.watches(pc) ?? false);
    return region.map((placed) => ({ ...placed, stride: strides.get(placed.pc) }));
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
    const find = (): RegionBlock[] =>
      findRegion(pc, (address) => this.readStep(address, mode), REGION_SHAPES[this.options.mode]);
    const region = find();
    if (region.length === 0) return undefined;
    this.fuelUntilStrides += FUEL_PER_TRANSLATION * region.length;
    const index = this.options.mode === 'fast' ? this.addFastRegion(region, find) : this.addDebugRegion(region);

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
      this.compile(optimiseRegion(blocks, this.workspace.waveSize, profile), profile);
    const profile: RegionProfile = new RegionProfile(this.bridge, this.memory, this.workspace, () =>
      this.dispatcher.replaceRegion(index, compile(findAgain())),
    );
    const index = this.dispatcher.addRegion(compile(region));
    return index;
  }

  private addDebugRegion(region: readonly RegionBlock[]): number {
    return this.dispatcher.addRegion(this.compile(this.withStrides(region)));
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
    const words = Array.from({ length }, (_, index) => this.memory.word(pc + index * 4));
    return length === 0 ? undefined : this.readInstruction(words, pc, mode);
  }
}
