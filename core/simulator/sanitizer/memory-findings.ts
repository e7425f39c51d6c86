/** The findings about memory, in words. */
import { countOf } from '../../support/wording';
import { describeAddress } from '../device/addresses';
import { type DeviceMemory, deviceAddress } from '../device/device-memory';
import type { DispatchPlan } from '../plan';
import type { DescribePlace } from '../reports';
import { positionIn } from '../request';
import type { WatchedAccess } from '../translator/engine';
import { describeWave, type Wave } from '../wave';
import { describeActor, type Finding, type Race } from './finding';
import type { Gap } from './order';

export interface Setting {
  readonly memory: DeviceMemory;
  readonly plan: DispatchPlan;
  readonly describePlace: DescribePlace;
}

/** The access that a lane is about to make. */
export interface Subject extends Pick<WatchedAccess, 'kind' | 'bytes'> {
  readonly wave: Wave;
  readonly lane: number | undefined;
  readonly isLds: boolean;
  /** An offset in the LDS, or else a linear address. */
  readonly address: number;
}

const VERBS = { load: 'reads', store: 'writes', atomic: 'atomically updates' } as const;

const GAPS: Record<Gap, string> = {
  barrier: 'no barrier lies between them',
  signal: 'no fences and atomics order the two workgroups',
  release: 'an atomic lies between them, but the earlier workgroup has no release fence before it',
  acquire: 'an atomic lies between them, but this workgroup has no acquire fence after it',
};

export function outOfRangeFinding(setting: Setting, subject: Subject): Finding {
  const describe = (): string =>
    `${describeSubject(setting, subject)}, but the workgroup has ${countOf(setting.plan.ldsBytes, 'byte')}`;
  return { kind: 'outOfRange', wave: subject.wave, lane: subject.lane, describe };
}

export function unwrittenFinding(setting: Setting, subject: Subject): Finding {
  const describe = (): string => `${describeSubject(setting, subject)}, which nothing in the workgroup has written yet`;
  return { kind: 'unwrittenLds', wave: subject.wave, lane: subject.lane, describe };
}

export function raceFinding(setting: Setting, subject: Subject, race: Race, gap: Gap): Finding {
  const describe = (): string => {
    const [x, y, z] = positionIn(setting.plan.grid, race.groupIndex);
    const other = describeActor(describeWave({ group: { x, y, z }, index: race.waveIndex }), race.lane);
    const earlier = `${other} ${race.verb} at ${setting.describePlace(race.pc)}`;
    return `race: ${describeSubject(setting, subject)}, which ${earlier}; ${GAPS[gap]}`;
  };
  const { wave, lane, isLds } = subject;
  return { kind: isLds ? 'ldsRace' : 'globalRace', wave, lane, otherPc: race.pc, race, describe };
}

function describeSubject({ memory, plan }: Setting, { wave, lane, kind, bytes, isLds, address }: Subject): string {
  const place = isLds ? `LDS offset ${address}` : describeAddress(memory, plan, deviceAddress(address));
  return `${describeActor(describeWave(wave), lane)} ${VERBS[kind]} ${countOf(bytes, 'byte')} at ${place}`;
}
