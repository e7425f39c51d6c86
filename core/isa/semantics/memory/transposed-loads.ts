/** Loads that transpose: each lane names a run of elements in memory, and those go to as many different lanes. */
import type { Define, Definition } from '../definition';
import { type Location, load } from '../operands/access';
import type { Step } from '../step';
import { type Int, int, LANE, pair } from '../values/int';
import { packElements } from '../values/packed-bits';
import { apply } from '../values/value';
import { type Addressing, globalAddressing, ldsAddressing } from './addressing';

interface Transposition {
  readonly elementBits: number;
  /** How many elements there are at each address. Lane L takes number `L % run`. */
  readonly run: number;
  /** Whose address gives a lane its element `n`. */
  readonly sourceLane: (lane: Int, n: Int) => Int;
}

/** Sixteen lanes name the rows of a matrix with 16 columns, piece by piece, and each gets a column. */
const inLds = (elementBits: number, run: number): Transposition => ({
  elementBits,
  run,
  sourceLane(lane, n) {
    if (run === 16) return lane.and(0x30).add(n);
    const piece = lane.field(Math.log2(run), Math.log2(16 / run));
    const rowStart = lane.and(0x30).add(n.mul(16 / run));
    return rowStart.add(piece);
  },
});

const GLOBAL_HALVES: Transposition = { elementBits: 16, run: 8, sourceLane: (lane, n) => lane.and(0x18).add(n) };

/** Of 16 lanes, the first and third four name the left half of a matrix, and the others its right half. */
const GLOBAL_BYTES: Transposition = {
  elementBits: 8,
  run: 8,
  sourceLane: (lane, n) => lane.and(0x10).add(n.field(2, 1).mul(8)).add(lane.field(3, 1).mul(4)).add(n.field(0, 2)),
};

export function defineTransposedLoads(define: Define): void {
  define('ds_read_b64_tr_b16', transposing(ldsAddressing, inLds(16, 4)));
  define('ds_read_b64_tr_b8', transposing(ldsAddressing, inLds(8, 8)));
  define('ds_read_b96_tr_b6', transposing(ldsAddressing, inLds(6, 16)));
  define('ds_read_b64_tr_b4', transposing(ldsAddressing, inLds(4, 16)));
  define('global_load_tr_b128', transposing(globalAddressing, GLOBAL_HALVES));
  define('global_load_tr_b64', transposing(globalAddressing, GLOBAL_BYTES));
}

function transposing(addressing: Addressing, transposition: Transposition): Definition {
  const { elementBits, run, sourceLane } = transposition;
  return (step) => {
    const region = addressing(step);
    const place = region.at(0, (run * elementBits) / 8);
    const count = (step.registerCount('vdst') * 32) / elementBits;
    // RDNA's wave64 has half the registers, and lanes 32 to 63 get the later elements of lanes 0 to 31.
    const numbered = (n: Int): Int => (count < run ? n.add(LANE.field(5, 1).mul(count)) : n);
    const elements = Array.from({ length: count }, (_, n) => {
      const lane = sourceLane(LANE, numbered(int(n)));
      const [low = int(0), high] = place.address.words.map((word) => word.inLane(lane));
      const address = high === undefined ? low : pair(low, high);
      return loadOwnElement(step, { ...place, address }, transposition);
    });
    step.setWords('vdst', packElements(elementBits, elements));

    const source = apply('[]', 'address', sourceLane(LANE, numbered(int(0).shownAs('n'))));
    const element = apply('[]', apply('.', apply('[]', region.name, source), `b${elementBits}`), `lane % ${run}`);
    step.say(`for each n < ${count}:`);
    step.lines.push({ target: `  vdst.b${elementBits}[n]`, formula: element });
  };
}

function loadOwnElement(step: Step, place: Location, { elementBits, run }: Transposition): Int {
  const bit = LANE.and(run - 1).mul(elementBits);
  const bytes = elementBits === 8 || elementBits === 4 ? 1 : 2;
  const byte = bit.shr(3).min((run * elementBits) / 8 - bytes);
  const address = place.address.add(place.address.width === 64 ? byte.wide : byte);
  const [word = int(0)] = load(step, { ...place, address }, bytes);
  return elementBits % 8 === 0 ? word : word.shr(bit.sub(byte.mul(8)));
}
