/** DPP: the first source of an instruction comes from another lane. */
import type { Instruction, Modifiers } from '../../instruction';
import type { WaveSize } from '../../target';
import { type Int, int, intOf, LANE, long } from '../values/int';
import { type Bool, bool } from '../values/value';

/** Where each lane gets a value from. */
export interface Route {
  readonly lane: Int;
  /** False where the pattern points outside the row or the wave. */
  readonly exists: Bool;
}

export interface Exchange {
  readonly lane: Int;
  /** A word of the source as it arrives. */
  readonly fetch: (word: Int) => Int;
  /** The lanes that may write their result, if they are active. */
  readonly writes: Bool;
}

export interface ExchangeRules {
  /** Inactive lanes supply their value too. */
  readonly fetchesInactive: boolean;
  /** A lane with nothing to fetch takes 0, rather than writing nothing. */
  readonly fillsWithZero: boolean;
}

const ROW = 16;
const LAST_IN_ROW = ROW - 1;
const ALWAYS = bool(true);

/** The first `dpp_ctrl` code of each pattern. */
const Control = {
  rowShiftLeft: 0x100,
  rowShiftRight: 0x110,
  rowRotateRight: 0x120,
  waveShiftLeft: 0x130,
  waveRotateLeft: 0x134,
  waveShiftRight: 0x138,
  waveRotateRight: 0x13c,
  rowMirror: 0x140,
  rowHalfMirror: 0x141,
  rowBroadcast15: 0x142,
  rowBroadcast31: 0x143,
  rowShare: 0x150,
  rowXor: 0x160,
} as const;

export function dppExchange({ extension, modifiers }: Instruction, waveSize: WaveSize, active: Bool): Exchange {
  const fetchesInactive = Boolean(modifiers.fi);
  if (extension === 'dpp8') {
    return exchange(selectedRoute(modifiers.dpp8 ?? 0, 3), active, { fetchesInactive, fillsWithZero: true });
  }
  const route = dpp16Route(modifiers.dpp_ctrl ?? 0);
  const routed = exchange(route, active, { fetchesInactive, fillsWithZero: Boolean(modifiers.bound_ctrl) });
  if (!masksLanes(modifiers, waveSize)) return routed;
  const unmasked = unmaskedLanes(modifiers.row_mask ?? 0, modifiers.bank_mask ?? 0, waveSize);
  const mask = waveSize === 64 ? long(unmasked) : int(Number(unmasked));
  return { ...routed, writes: routed.writes.and(mask.ownBit) };
}

/** Whether a DPP16 instruction leaves some lanes unwritten even when all are active. */
export function dppLeavesLanes(modifiers: Modifiers, waveSize: WaveSize): boolean {
  return (
    masksLanes(modifiers, waveSize) || (!modifiers.bound_ctrl && dpp16Route(modifiers.dpp_ctrl ?? 0).exists !== ALWAYS)
  );
}

export function exchange({ lane, exists }: Route, active: Bool, rules: ExchangeRules): Exchange {
  const isValid = rules.fetchesInactive ? exists : exists.and(intOf(active).inLane(lane).ne(0));
  if (rules.fillsWithZero) {
    return { lane, fetch: (word) => isValid.choose(word.inLane(lane), 0), writes: ALWAYS };
  }
  return { lane, fetch: (word) => word.inLane(lane), writes: isValid };
}

/** A route on which every lane has a source. */
export function routeFrom(lane: Int): Route {
  return { lane, exists: ALWAYS };
}

/** Within groups of `2 ** bits` lanes, each lane's source is its own field of `selectors`. */
export function selectedRoute(selectors: number, bits: number): Route {
  const last = 2 ** bits - 1;
  return routeFrom(LANE.and(~last).or(int(selectors).shr(LANE.and(last).mul(bits)).and(last)));
}

function dpp16Route(control: number): Route {
  if (control < Control.rowShiftLeft) return selectedRoute(control, 2);
  const count = control % ROW;
  const inRow = LANE.and(LAST_IN_ROW);
  const rowStart = LANE.and(~LAST_IN_ROW);
  switch (control - count) {
    case Control.rowShiftLeft:
      return { lane: LANE.add(count), exists: inRow.lt(ROW - count) };
    case Control.rowShiftRight:
      return { lane: LANE.sub(count), exists: inRow.ge(count) };
    case Control.rowRotateRight:
      return routeFrom(rowStart.or(LANE.sub(count).and(LAST_IN_ROW)));
    case Control.rowShare:
      return routeFrom(rowStart.or(count));
    case Control.rowXor:
      return routeFrom(LANE.xor(count));
    default:
      return fixedRoute(control, rowStart);
  }
}

function fixedRoute(control: number, rowStart: Int): Route {
  switch (control) {
    case Control.waveShiftLeft:
      return { lane: LANE.add(1), exists: LANE.lt(63) };
    case Control.waveRotateLeft:
      return routeFrom(LANE.add(1));
    case Control.waveShiftRight:
      return { lane: LANE.sub(1), exists: LANE.gt(0) };
    case Control.waveRotateRight:
      return routeFrom(LANE.sub(1));
    case Control.rowMirror:
      return routeFrom(LANE.xor(LAST_IN_ROW));
    case Control.rowHalfMirror:
      return routeFrom(LANE.xor(ROW / 2 - 1));
    case Control.rowBroadcast15:
      return { lane: rowStart.sub(1), exists: LANE.ge(ROW) };
    case Control.rowBroadcast31:
      return { lane: int(31), exists: LANE.ge(32) };
    default:
      return { lane: LANE, exists: bool(false) };
  }
}

function masksLanes({ row_mask = 0, bank_mask = 0 }: Modifiers, waveSize: WaveSize): boolean {
  const allRows = 2 ** (waveSize / ROW) - 1;
  return (row_mask & allRows) !== allRows || bank_mask !== 0xf;
}

/** A row is 16 lanes; a bank is the same four lanes of every row. */
function unmaskedLanes(rowMask: number, bankMask: number, waveSize: WaveSize): bigint {
  let lanes = 0n;
  for (let quad = 0; quad < waveSize / 4; quad++) {
    if ((rowMask >> (quad >> 2)) & (bankMask >> (quad & 3)) & 1) lanes |= 0xfn << BigInt(4 * quad);
  }
  return lanes;
}
