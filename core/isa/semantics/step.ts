import { type OperandRole, sizeInBytes } from '../instruction';
import { Scalar } from '../registers';
import type { Machine } from '../target';
import type { EffectContext, WaveAccess } from './effect';
import { type ControlFlow, Frame } from './operands/frame';
import { writeResult } from './operands/results';
import { readSource } from './operands/sources';
import { b32, b64, type DataType, type FloatType, type IntType } from './values/data-types';
import { Float, floatOfInt } from './values/float';
import { Rounding } from './values/float-format';
import { Int, intOf, long } from './values/int';
import { apply, type Bool, bool, primitiveOf, type Value } from './values/value';

/**
 * One instruction being carried out: what a definition talks to. Reads see the registers as they
 * were before the instruction, and both reads and writes apply every modifier and EXEC.
 */
export class Step extends Frame {
  /** The role of the main result. */
  get destination(): OperandRole {
    return this.has('vdst') ? 'vdst' : 'sdst';
  }

  get clamps(): boolean {
    return this.modifier('clamp') !== 0;
  }

  get scc(): Bool {
    return this.state(Scalar.scc, 'SCC').ne(0).shownAs('SCC');
  }

  get vcc(): Int {
    return this.state(Scalar.vccLo, 'VCC', this.context.waveSize);
  }

  get nextAddress(): Int {
    return long(this.context.address + BigInt(sizeInBytes(this.instruction))).shownAs('nextPC');
  }

  /** The type of a mask with a bit for each lane. */
  get maskType(): IntType {
    return this.context.waveSize === 64 ? b64 : b32;
  }

  /** The number in an operand that the instruction word holds itself; undefined for a register. */
  immediate(role: OperandRole): number | undefined {
    const { value } = this.operand(role);
    return 'value' in value ? value.value : undefined;
  }

  /** The 16-bit field of a SOPK or SOPP instruction, unsigned. */
  get simm(): number {
    return this.immediate('simm') ?? 0;
  }

  read<V extends Value>(role: OperandRole, type: DataType<V>): V {
    return readSource(this, role, type);
  }

  write<V extends Value>(type: DataType<V>, value: V, role = this.destination): void {
    writeResult(this, role, type, value);
  }

  /** This lane's bit of a mask operand, or of VCC where the syntax leaves the operand out. */
  readLaneBit(role: OperandRole): Bool {
    return (this.has(role) ? this.read(role, this.maskType).shownAs(role) : this.vcc).ownBit;
  }

  /** Sets this lane's bit of `sdst`; lanes that are not enabled get 0. */
  writeLaneBit(condition: Bool): void {
    this.setWords('sdst', this.ballot(condition).words);
    this.show('sdst[lane]', condition);
  }

  /** The mask of the enabled lanes in which `condition` holds. */
  ballot(condition: Bool): Int {
    const type = this.context.waveSize === 64 ? 'i64' : 'i32';
    return new Int(primitiveOf('ballot', type, condition.and(this.enabled)), condition.formula);
  }

  setScc(condition: Bool): void {
    this.setState(Scalar.scc, intOf(condition), 'SCC');
  }

  /** A float or a 32-bit integer as a float of another type, rounded as that type asks. */
  convert(value: Float | Int, type: FloatType): Float {
    const rules = type.rules(this.rules);
    const converted = value instanceof Float ? value.to(type.format, rules) : floatOfInt(value, type.format, rules);
    return converted.shownAs(
      apply(rules.rounding === Rounding.towardZero ? `${type.name}TowardZero` : type.name, value),
    );
  }

  jump(flow: ControlFlow, target: Int, when?: Bool): void {
    this.usage.flow = flow;
    this.effects.push({ kind: 'jump', target: target.primitive, when: (when ?? bool(true)).primitive });
    const assignment = apply('=', 'PC', target);
    this.say(when === undefined ? assignment : apply('if', when, assignment));
  }

  /** Stops the run here. */
  fault(message: string): void {
    this.effects.push({ kind: 'fault', message });
  }

  /** Leaves the whole instruction to a plain function. Note in `usage` what it does beyond its operands' roles. */
  runOnHost(run: (wave: WaveAccess) => void): void {
    this.effects.push({ kind: 'host', run });
  }
}

/** For looking at a definition apart from any run. Under this MODE, every modifier applies. */
export function neutralContext(machine: Machine): EffectContext {
  return { ...machine, address: 0n, mode: 0 };
}
