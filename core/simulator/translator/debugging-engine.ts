/**
 * The debugging mode is two engines. The *stepper* translates instructions one by one, and can stop anywhere. In a long
 * run the *strider* takes over, and leaves to the stepper only those strides in which something may happen.
 */
import { WaveField } from '../layout';
import { type Engine, type EngineOptions, Exit } from './engine';
import type { InstructionReader } from './instruction-reader';
import { MemoryView } from './memory/view';
import { Strides } from './strides';
import { TranslatingEngine } from './translating-engine';

/** Strides would slow the first stop, so they begin after this many instructions for each that was translated. */
const FUEL_PER_TRANSLATION = 1000;

export class DebuggingEngine implements Engine {
  readonly compiledRun: Engine['compiledRun'];
  readonly finishRun: Engine['finishRun'];
  private readonly memory: MemoryView;
  private readonly breakpoints = new Set<number>();
  private readonly stepper: TranslatingEngine;
  private readonly strides: Strides;
  private strider: TranslatingEngine | undefined;
  private fuelSpent = 0;

  constructor(
    private readonly options: EngineOptions,
    private readonly readInstruction: InstructionReader,
  ) {
    this.memory = new MemoryView(options.memory);
    this.stepper = new TranslatingEngine(options, readInstruction);
    this.strides = new Strides(this.breakpoints, options, (pc) => this.stepper.setBreakpoint(pc, true));
    this.compiledRun = this.stepper.compiledRun;
    this.finishRun = this.stepper.finishRun.bind(this.stepper);
  }

  run(wave: number): Exit {
    const { strider, stepper, memory } = this;
    if (!strider) return this.warmUp(wave);
    // A data breakpoint watches the accesses of instructions that run alone, and only the stepper tells of them.
    if (this.fuelOf(wave) === 1) return this.settle(wave, stepper.run(wave)) ?? Exit.outOfFuel;
    let exit: Exit | undefined = this.strides.passes(memory.word(wave + WaveField.pc)) ? Exit.hindered : undefined;
    for (;;) {
      exit ??= strider.run(wave);
      if (exit !== Exit.hindered) return exit;
      exit = this.settle(wave, stepper.run(wave));
    }
  }

  setBreakpoint(pc: number, enabled: boolean): void {
    if (enabled) this.breakpoints.add(pc);
    else this.breakpoints.delete(pc);
    this.stepper.setBreakpoint(pc, enabled || this.strides.startsAt(pc));
    this.strider?.setBreakpoint(pc, enabled);
  }

  private warmUp(wave: number): Exit {
    const startFuel = this.fuelOf(wave);
    const exit = this.stepper.run(wave);
    this.fuelSpent += startFuel - this.fuelOf(wave);
    if (this.fuelSpent > FUEL_PER_TRANSLATION * this.stepper.translatedCount) {
      this.strider = new TranslatingEngine(this.options, this.readInstruction, this.strides);
      for (const pc of this.breakpoints) this.strider.setBreakpoint(pc, true);
    }
    return exit;
  }

  /** The stepper also stops where a stride starts, and that is no exit. */
  private settle(wave: number, exit: Exit): Exit | undefined {
    const isAtStart = exit === Exit.breakpoint && !this.breakpoints.has(this.memory.word(wave + WaveField.pc));
    return isAtStart ? undefined : exit;
  }

  private fuelOf(wave: number): number {
    return this.memory.word(wave + WaveField.fuel) | 0;
  }
}
