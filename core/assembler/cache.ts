/** What one document's assemblies can share. Results never depend on it; it only saves work. */
import { decode } from '../isa/decode';
import type { Instruction } from '../isa/instruction';
import type { Machine, Target, WaveSize } from '../isa/target';

const MAX_DECODED = 50_000;

export class AssemblyCache {
  /** How many instructions each section had in the last assembly. */
  codeLengths: ReadonlyMap<string, number> = new Map();
  private readonly parts = new Map<new () => object, object>();
  private readonly machines = new Map<string, Machine>();
  private readonly decoded = new Map<Machine, Map<string, Instruction | undefined>>();

  /** The one instance of a front end's own cache. */
  part<Part extends object>(kind: new () => Part): Part {
    const known = this.parts.get(kind);
    if (known instanceof kind) return known;
    const part = new kind();
    this.parts.set(kind, part);
    return part;
  }

  /** Always the same object for the same values, so that caches can compare machines by identity. */
  machine(target: Target, waveSize: WaveSize): Machine {
    const key = `${target.name} ${waveSize}`;
    const machine = this.machines.get(key) ?? { target, waveSize };
    this.machines.set(key, machine);
    return machine;
  }

  decode(machine: Machine, words: readonly number[]): Instruction | undefined {
    let known = this.decoded.get(machine);
    if (known === undefined || known.size > MAX_DECODED) {
      known = new Map();
      this.decoded.set(machine, known);
    }
    const key = words.join();
    if (!known.has(key)) known.set(key, decode(machine, words, 0));
    return known.get(key);
  }
}
