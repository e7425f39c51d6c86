/** Takes a wave from region to region without leaving WebAssembly, for as long as it finds them translated. */
import { Scalar } from '../../isa/registers';
import { GLOBAL_APERTURE, WaveField } from '../layout';
import { Departure, type RegionFunction } from './emit/region';
import { type EngineOptions, Exit } from './engine';
import type { MemoryView } from './memory/view';
import { type Code, Label } from './wasm/code';
import { branch, callIndirect, loop, returns, UNREACHABLE, when } from './wasm/control';
import { i32 } from './wasm/instructions';
import { ModuleBuilder } from './wasm/module';

/** A place at which translated code can be entered. */
export interface Entry {
  readonly region: number;
  readonly block: number;
}

/** Each word of code has a record: the entry last used there, the MODE it is for, and a breakpoint flag. */
const RecordField = { mode: 0, region: 4, block: 8, breakpoint: 12 } as const;
const RECORD_SHIFT = 2;

export class Dispatcher {
  /**
   * Runs a wave until it exits, or until it departs to an address with no entry for its MODE.
   * `startFuel` is what the wave had when its run began.
   */
  readonly run: (wave: number, startFuel: number) => Exit | Departure;
  /** Element 0 stays empty, and stands for no entry. */
  private readonly regions = new WebAssembly.Table({ element: 'anyfunc', initial: 1 });
  private readonly codeStart: number;
  private readonly codeBytes: number;
  private readonly records: number;

  constructor(
    private readonly options: EngineOptions,
    private readonly memory: MemoryView,
    private readonly jumpTarget: number,
  ) {
    this.codeStart = Math.min(2 ** 32, ...options.code.map(({ start }) => start));
    this.codeBytes = Math.max(this.codeStart, ...options.code.map(({ end }) => end)) - this.codeStart;
    this.records = options.host.reserve((this.codeBytes + 4) << RECORD_SHIFT);
    this.run = this.compile();
  }

  addRegion(region: RegionFunction): number {
    return this.regions.grow(1, region);
  }

  /** Its blocks must be numbered as before. A wave that is in the old code finishes its run there. */
  replaceRegion(index: number, region: RegionFunction): void {
    this.regions.set(index, region);
  }

  setEntry(pc: number, mode: number, { region, block }: Entry): void {
    const record = this.recordAt(pc);
    this.memory.setWord(record + RecordField.mode, mode);
    this.memory.setWord(record + RecordField.region, region);
    this.memory.setWord(record + RecordField.block, block);
  }

  clearEntry(pc: number): void {
    this.memory.setWord(this.recordAt(pc) + RecordField.region, 0);
  }

  /** The address of a word that is set if there is a breakpoint at `pc`. */
  breakpointFlag(pc: number): number {
    return this.recordAt(pc) + RecordField.breakpoint;
  }

  private recordAt(pc: number): number {
    return this.records + ((pc - this.codeStart) << RECORD_SHIFT);
  }

  private compile(): Dispatcher['run'] {
    const module = new ModuleBuilder(this.regions);
    const likeRegion = module.function('a region', ['i32'], (locals) => {
      for (let count = 0; count < 3; count++) locals.parameter('i32');
      return UNREACHABLE;
    });
    const main = module.function('dispatch', ['i32'], (locals) => {
      const wave = locals.parameter('i32').get;
      const startFuel = locals.parameter('i32').get;
      const offset = locals.local('i32');
      const reason = locals.local('i32');
      const record = (field: number): Code =>
        i32.load(i32.shl(offset.get, i32.const(RECORD_SHIFT)), this.records + field);
      const is = (departure: Departure): Code => i32.eq(reason.get, i32.const(departure));
      const unless = (condition: Code, departure: Departure): Code =>
        when(i32.eqz(condition), returns(i32.const(departure)));
      const moveTo = (pc: Code): Code => offset.set(i32.sub(pc, i32.const(this.codeStart)));
      const isInCode = i32.and(
        i32.ltU(offset.get, i32.const(this.codeBytes)),
        i32.eqz(i32.and(offset.get, i32.const(3))),
      );
      const target = (word: number): Code => i32.load(i32.const(0), this.jumpTarget + word * 4);
      const followJump = [
        moveTo(target(0)),
        unless(i32.and(isInCode, i32.eq(target(1), i32.const(GLOBAL_APERTURE))), Departure.computedJump),
        unless(record(RecordField.region), Departure.computedJump),
        i32.store(wave, WaveField.pc, target(0)),
      ];
      const isOutOfFuel = i32.leS(i32.load(wave, WaveField.fuel), i32.const(0));
      const next = new Label();
      const body = loop(
        next,
        // In the debugging mode regions see to this, since a breakpoint comes first.
        this.options.mode === 'fast' ? when(isOutOfFuel, returns(i32.const(Exit.outOfFuel))) : [],
        moveTo(i32.load(wave, WaveField.pc)),
        unless(isInCode, Departure.elsewhere),
        unless(record(RecordField.region), Departure.elsewhere),
        unless(
          i32.eq(record(RecordField.mode), i32.load(wave, WaveField.scalars + Scalar.mode * 4)),
          Departure.elsewhere,
        ),
        reason.set(callIndirect(likeRegion, record(RecordField.region), wave, record(RecordField.block), startFuel)),
        when(is(Departure.computedJump), followJump, branch(next)),
        when(is(Departure.elsewhere), branch(next)),
      );
      return [body, reason.get];
    });
    return module.instantiate(main, this.options.memory);
  }
}
