/** A routine's pressure, live ranges and occupancy steps, by instruction. */
import { vectorFile } from '../../isa/target';
import { nameOfRegisters } from '../registers/names';
import { findLiveRanges } from '../registers/pressure';
import { AGPR_SLOTS, registerIn, type Slot, sgprSlots } from '../registers/register-set';
import type { Routine } from '../routine';
import { occupancyOf, vectorRegisterDemand } from './occupancy';
import type { Resources } from './resources';

export interface PressureSeries {
  readonly vgprs: number[];
  readonly agprs: number[];
  readonly sgprs: number[];
  /** VGPRs and AGPRs together, as occupancy counts them. */
  readonly vectorRegisters: number[];
}

export interface RegisterLife {
  readonly name: string;
  readonly file: 'vgprs' | 'agprs' | 'sgprs';
  /** The first and the last instruction of each of its values, in turn. */
  readonly ranges: number[];
}

export interface OccupancyLevel {
  /** The most with which this many waves fit. */
  readonly vectorRegisters: number;
  readonly waves: number;
}

export function pressureSeries({ pressure, source, assembly }: Routine): PressureSeries {
  const counts = Array.from({ length: source.end - source.first }, (_, index) => pressure.at(index));
  return {
    vgprs: counts.map(({ vgprs }) => vgprs),
    agprs: counts.map(({ agprs }) => agprs),
    sgprs: counts.map(({ sgprs }) => sgprs),
    vectorRegisters: counts.map(({ vgprs, agprs }) => vectorRegisterDemand(vgprs, agprs, assembly.machine.target)),
  };
}

/** Of the numbered registers that are ever live, in their order. */
export function registerLives(routine: Routine): RegisterLife[] {
  const { machine } = routine.assembly;
  const lifeOf = (slot: Slot, ranges: number[]): RegisterLife => {
    const register = registerIn(slot);
    const isScalar = register.file === 'scalar';
    const name = nameOfRegisters(register, machine) ?? '';
    return { name, file: isScalar ? 'sgprs' : slot < AGPR_SLOTS.first ? 'vgprs' : 'agprs', ranges };
  };
  return [...findLiveRanges(routine.graph, routine.initializedRegisters())]
    .filter(([slot]) => slot < sgprSlots(machine.target).end)
    .sort(([left], [right]) => left - right)
    .map(([slot, ranges]) => lifeOf(slot, ranges));
}

/** From the most waves down, with the kernel's other demands as they are. */
export function occupancyLevels({ demand }: Resources, { assembly: { machine } }: Routine): OccupancyLevel[] {
  const { size, granule } = vectorFile(machine);
  const addressable = vectorRegisterDemand(AGPR_SLOTS.first, AGPR_SLOTS.end - AGPR_SLOTS.first, machine.target);
  const most = Math.min(size, addressable);
  const levels = new Map<number, number>();
  for (let count = granule; count < most + granule; count += granule) {
    const vectorRegisters = Math.min(count, most);
    levels.set(occupancyOf({ ...demand, vectorRegisters }, machine).waves, vectorRegisters);
  }
  return [...levels].map(([waves, vectorRegisters]) => ({ waves, vectorRegisters }));
}
