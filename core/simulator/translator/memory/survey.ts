/**
 * A *survey* sums up the varying part of an address over the active lanes: its range, and how the
 * lanes lie. With it an access needs only one scalar range check, and accesses that differ in their
 * uniform part share the work.
 */
import type { ModuleContext } from '../emit/context';
import { blend } from '../emit/vector-operations';
import type { Workspace } from '../emit/workspace';
import type { Callee, Code } from '../wasm/code';
import { select, when } from '../wasm/control';
import { i32, i32x4, i64, v128 } from '../wasm/instructions';
import type { Local, Locals } from '../wasm/locals';
import { eachChunk, maskVector } from './lane-loops';
import type { Pattern } from './pattern';

/** Byte offsets in a survey. */
export const SurveyField = {
  /** The lowest value, as a 64-bit number. */
  lowest: 0,
  /** The highest value less the lowest; all ones if their high words differ. */
  spread: 8,
  shape: 12,
  /** A lane array of the low words, in which inactive lanes have one that is safe to read from. */
  addresses: 16,
} as const;

/** How the addresses of each four lanes lie. */
export const Shape = { scattered: 0, equal: 1, adjacent: 2 } as const;

const SHAPES_BY_STEP = new Map<number | undefined, number>([
  [0, Shape.equal],
  [4, Shape.adjacent],
]);

/** How many lane arrays a survey takes up: one for its fields, and one for a copy of the addresses. */
export const SURVEY_ARRAYS = 2;

export interface SurveyKind {
  /** 32-bit addresses wrap, so that small negative values lie beside small positive ones. */
  readonly isSigned: boolean;
  readonly hasHighWords: boolean;
  readonly isMasked: boolean;
}

/** The survey of an address whose varying part is known. */
export function surveyOfPattern(workspace: Workspace, { offsets, spread, step }: Pattern): number {
  const shape = SHAPES_BY_STEP.get(step) ?? Shape.scattered;
  return workspace.constant([0, 0, spread, shape, workspace.constant(offsets)]);
}

/** `(survey, mask: i64, lowWords, highWords?)` fills in the survey at that address. The mask is not zero. */
export function surveyLanes(context: ModuleContext, kind: SurveyKind): Callee {
  const name = ['survey', ...Object.entries(kind).flatMap(([key, isSet]) => (isSet ? [key] : []))].join(' ');
  return context.routines.callee(context.module, name, [], (locals) => new Surveyor(context, locals, kind).body());
}

class Surveyor {
  private readonly survey: Local;
  private readonly mask: Local;
  private readonly lowWords: Local;
  private readonly highWords: Local | undefined;
  /** The byte offset of the first active lane in a lane array. */
  private readonly firstLane: Code;

  constructor(
    private readonly context: ModuleContext,
    private readonly locals: Locals,
    private readonly kind: SurveyKind,
  ) {
    this.survey = locals.parameter('i32');
    this.mask = locals.parameter('i64');
    this.lowWords = locals.parameter('i32');
    this.highWords = kind.hasHighWords ? locals.parameter('i32') : undefined;
    this.firstLane = kind.isMasked ? i32.shl(i32.wrap(i64.ctz(this.mask.get)), i32.const(2)) : i32.const(0);
  }

  body(): Code {
    const { workspace } = this.context;
    const [min, max] = this.kind.isSigned ? [i32x4.minS, i32x4.maxS] : [i32x4.minU, i32x4.maxU];
    const first = this.vector();
    const steps = this.vector();
    const value = this.vector();
    const distance = this.vector();
    const lowest = this.vector();
    const highest = this.vector();
    const unequal = this.vector();
    const apart = this.vector();
    const visit = (offset: number): Code => [
      value.set(this.activeOr(first.get, v128.load(this.lowWords.get, offset), offset)),
      this.kind.isMasked ? v128.store(this.survey.get, workspace.arrayBytes + offset, value.get) : [],
      lowest.set(min(lowest.get, value.get)),
      highest.set(max(highest.get, value.get)),
      distance.set(i32x4.sub(value.get, i32x4.shuffle(value.get, value.get, [0, 0, 0, 0]))),
      unequal.set(v128.or(unequal.get, distance.get)),
      apart.set(v128.or(apart.get, v128.xor(distance.get, steps.get))),
    ];
    const acrossLanes = (vector: Local, combine: typeof min): Code =>
      [
        [2, 3, 0, 1],
        [1, 0, 3, 2],
      ].map((lanes) => vector.set(combine(vector.get, i32x4.shuffle(vector.get, vector.get, lanes))));
    const unless = (flags: Local, shape: number, otherwise: Code): Code =>
      select(v128.anyTrue(flags.get), otherwise, i32.const(shape));
    const copy = i32.add(this.survey.get, i32.const(workspace.arrayBytes));
    return [
      highest.set(lowest.tee(first.tee(this.inFirstLane(this.lowWords)))),
      steps.set(v128.load(i32.const(0), workspace.rowOffsets)),
      eachChunk(this.context, visit),
      acrossLanes(lowest, min),
      acrossLanes(highest, max),
      this.setField('lowest', i32x4.extractLane(lowest.get, 0)),
      this.setField('spread', i32x4.extractLane(i32x4.sub(highest.get, lowest.get), 0)),
      this.setField('shape', unless(apart, Shape.adjacent, unless(unequal, Shape.equal, i32.const(Shape.scattered)))),
      this.setField('addresses', this.kind.isMasked ? copy : this.lowWords.get),
      this.surveyHighWords(),
      this.kind.isMasked ? when(v128.anyTrue(unequal.get), this.completeRow(first.get)) : [],
    ];
  }

  private vector(): Local {
    return this.locals.local('v128');
  }

  private setField(field: keyof typeof SurveyField, value: Code): Code {
    return i32.store(this.survey.get, SurveyField[field], value);
  }

  private inFirstLane(array: Local): Code {
    return v128.load32Splat(i32.add(array.get, this.firstLane));
  }

  private activeOr(otherwise: Code, value: Code, offset: number): Code {
    if (!this.kind.isMasked) return value;
    return blend(this.context, maskVector(this.context, this.mask.get, offset), value, otherwise);
  }

  /** Whether any active lane's word in `array` differs from what `expected` gives for its chunk. */
  private anyDiffers(array: Local, expected: (offset: number) => Code): Code {
    const differences = this.vector();
    const compare = (offset: number): Code => {
      const difference = v128.xor(v128.load(array.get, offset), expected(offset));
      const active = this.kind.isMasked
        ? v128.and(difference, maskVector(this.context, this.mask.get, offset))
        : difference;
      return differences.set(v128.or(differences.get, active));
    };
    return [eachChunk(this.context, compare), v128.anyTrue(differences.get)];
  }

  private surveyHighWords(): Code {
    const setHigh = (value: Code): Code => i32.store(this.survey.get, SurveyField.lowest + 4, value);
    if (!this.highWords) return setHigh(i32.const(0));
    const first = this.vector();
    return [
      setHigh(i32x4.extractLane(first.tee(this.inFirstLane(this.highWords)), 0)),
      when(
        this.anyDiffers(this.highWords, () => first.get),
        this.setField('spread', i32.const(-1)),
      ),
    ];
  }

  /** If the active lanes are part of a row of dwords, gives the others their places in it. */
  private completeRow(first: Code): Code {
    const { workspace } = this.context;
    const start = this.vector();
    const inRow = (offset: number): Code =>
      i32x4.add(start.get, v128.load(i32.const(0), workspace.rowOffsets + offset));
    const fill = (offset: number): Code => v128.store(this.survey.get, workspace.arrayBytes + offset, inRow(offset));
    const isNarrow = i32.ltU(i32.load(this.survey.get, SurveyField.spread), i32.const(workspace.arrayBytes));
    return when(
      isNarrow,
      start.set(i32x4.sub(first, i32x4.splat(this.firstLane))),
      when(
        i32.eqz(this.anyDiffers(this.lowWords, inRow)),
        eachChunk(this.context, fill),
        this.setField('shape', i32.const(Shape.adjacent)),
      ),
    );
  }
}
