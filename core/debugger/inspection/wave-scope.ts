import type { Register } from '../../isa/register-names';
import { deviceAddress, linearAddress } from '../../simulator/device/device-memory';
import type { Wave } from '../../simulator/wave';
import type { Debuggee } from '../debuggee';
import { activeLanes } from '../execution/exec-mask';
import type { Call } from '../execution/tracks';
import { locateInWave, readStorage } from '../execution/storage';
import type { Scope } from '../expression/evaluate';
import type { Presenter } from '../expression/format';
import { isTrue, truthValue } from '../expression/operators';
import { type Location, type MemorySpace, numberOf, type Value } from '../expression/value';
import type { Point } from '../model';
import type { Level } from '../program/source-map';
import { FrameNames } from '../source/frame-names';
import { addressOfAccess } from './address';
import { findRegister, findRegisterRange, type Registers, valueOfRegisters } from './registers';

export interface Viewpoint {
  /** In a caller's frame, the call that it is making. */
  readonly callee?: Call;
  /** By default the one that is shown. */
  readonly level?: Level;
}

type BuiltIn = (scope: WaveScope) => Value;

const programCounter: BuiltIn = ({ pc }) => ({ ...numberOf('u64', deviceAddress(pc)), role: 'address' });

const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map<string, BuiltIn>([
  ['threadIdx', (scope) => pointValue(scope.workItem)],
  ['blockIdx', ({ wave: { group } }) => pointValue([group.x, group.y, group.z])],
  ['blockDim', ({ debuggee }) => pointValue(debuggee.grid.block)],
  ['gridDim', ({ debuggee }) => pointValue(debuggee.grid.size)],
  ['warpSize', ({ debuggee }) => numberOf('i32', debuggee.grid.waveSize)],
  ['$_lane', (scope) => numberOf('i32', scope.lane)],
  ['$_lane_count', ({ debuggee }) => numberOf('i32', debuggee.grid.waveSize)],
  ['$_address', ({ debuggee, wave, pc, lane }) => addressOfAccess(debuggee, wave, pc, lane)],
  ['$_thread', ({ waveId }) => numberOf('i32', waveId)],
  ['$_dispatch_pos', ({ debuggee, waveId }) => ({ kind: 'text', text: debuggee.grid.positionOf(waveId) })],
  ['$_thread_workgroup_pos', ({ wave }) => ({ kind: 'text', text: String(wave.index) })],
  ['$_lane_workgroup_pos', (scope) => ({ kind: 'text', text: `[${scope.workItem.join(',')}]` })],
  ['true', () => truthValue(true)],
  ['false', () => truthValue(false)],
  ['nullptr', () => numberOf('u64', 0)],
  ['pc', programCounter],
  ['$pc', programCounter],
  ['execz', (scope) => isZero(scope.lookup('$exec'))],
  ['vccz', (scope) => isZero(scope.lookup('$vcc'))],
]);

const STATE_NAMES = ['exec', 'exec_lo', 'exec_hi', 'vcc', 'vcc_lo', 'vcc_hi', 'scc', 'm0', 'mode'];

/** What expressions see in one lane of a wave. It is valid until waves move. */
export class WaveScope implements Scope, Presenter {
  /** Whether anything that was evaluated here might differ in another lane. */
  dependsOnLane = false;
  private cachedNames: FrameNames | undefined;

  constructor(
    readonly debuggee: Debuggee,
    readonly wave: Wave,
    private chosenLane: number | undefined,
    readonly pc: number = wave.place,
    /** Which of that instruction's source frames is meant, from 1; by default the last. */
    readonly depth?: number,
    readonly viewpoint: Viewpoint = {},
  ) {}

  static ofFirstActiveLane(debuggee: Debuggee, wave: Wave, depth?: number, level?: Level): WaveScope {
    return new WaveScope(debuggee, wave, undefined, wave.place, depth, { level });
  }

  /** Present at the level of the source. */
  get sourceNames(): FrameNames | undefined {
    const map = this.debuggee.sourceMap.sourceAt(this.viewpoint.level);
    this.cachedNames ??= map && new FrameNames(map, this);
    return this.cachedNames;
  }

  get waveId(): number {
    return this.debuggee.grid.idOf(this.wave);
  }

  get lane(): number {
    this.dependsOnLane = true;
    this.chosenLane ??= this.activeLanes()[0] ?? 0;
    return this.chosenLane;
  }

  get workItem(): Point {
    return this.debuggee.grid.workItemOf({ waveId: this.waveId, lane: this.lane });
  }

  activeLanes(): number[] {
    return activeLanes(this.wave, this.debuggee.grid.waveSize);
  }

  inLane(lane: number): WaveScope {
    const { debuggee, wave, pc, depth, viewpoint } = this;
    return new WaveScope(debuggee, wave, debuggee.grid.checkLane(lane), pc, depth, viewpoint);
  }

  /** Names in the source hide buffers, and both hide registers; after a `$` it is the other way round. */
  lookup(name: string): Value | undefined {
    const own = this.lookupOwn(name);
    if (own) return own;
    const register = findRegister(name, this.debuggee.code.machine);
    if (register) return this.valueOf(register);
    return BUILT_INS.get(name)?.(this) ?? (name.startsWith('$') ? this.debuggee.buffers.get(name.slice(1)) : undefined);
  }

  lookupOwn(name: string): Value | undefined {
    const { sourceMap, buffers } = this.debuggee;
    const { sourceNames } = this;
    const own = sourceNames ? sourceNames.lookup(name) : sourceMap.assembly.lookup(name, this.pc, this, this.depth);
    return own ?? buffers.get(name);
  }

  names(): string[] {
    const { sourceMap, buffers } = this.debuggee;
    return [
      ...(this.sourceNames
        ? [...this.sourceNames.locals(), ...this.sourceNames.globals()]
        : [...sourceMap.assembly.localsAt(this.pc, this.depth), ...sourceMap.assembly.names()]),
      ...buffers.keys(),
      ...BUILT_INS.keys(),
      ...STATE_NAMES,
    ];
  }

  registers(prefix: string, first: number, last: number): Value | undefined {
    const registers = findRegisterRange(prefix, first, last, this.debuggee.code.machine);
    return registers && this.valueOf(registers);
  }

  valueIn({ kind, index, count }: Register): Value {
    return this.valueOf({ file: kind, index, count, role: 'register' });
  }

  locate(space: MemorySpace, address: bigint): Location {
    return locateInWave(this.debuggee.dispatch, space, address, () => this.lane);
  }

  read(location: Location, bytes: number): Uint8Array {
    return readStorage(this.debuggee.dispatch, this.wave, location, bytes);
  }

  describeAddress(address: bigint): string | undefined {
    const { buffers, code, dispatch } = this.debuggee;
    const linear = linearAddress(address);
    if (code.lineAt(linear)) return this.debuggee.describePlace(linear);
    const allocation = dispatch.memory.allocationAt(linear);
    if (!allocation) return undefined;
    const start = deviceAddress(allocation.start);
    const name = [...buffers].find(([, { location }]) => location.address === start)?.[0] ?? allocation.name;
    return address === start ? name : `${name} + ${address - start} bytes`;
  }

  private valueOf(registers: Registers): Value {
    return valueOfRegisters(this, registers, registers.file === 'vector' ? this.lane : undefined);
  }
}

function pointValue([x, y, z]: Point): Value {
  const fields = new Map<string, Value>();
  return {
    kind: 'record',
    fields: fields.set('x', numberOf('u32', x)).set('y', numberOf('u32', y)).set('z', numberOf('u32', z)),
  };
}

function isZero(value: Value | undefined): Value {
  return truthValue(value === undefined || !isTrue(value));
}
