/** Register pressure by source line. */
import { largerCounts } from '../registers/pressure';
import type { RegisterCounts } from '../registers/register-set';
import type { SourceModel } from '../source/source-model';

export interface LinePressure {
  readonly line: number;
  /** The most that any of the line's instructions has live. */
  readonly counts: RegisterCounts;
  readonly isPeak: boolean;
  /** Whether it starts a routine, or the counts differ from those of the line before. */
  readonly isChange: boolean;
}

/** For the lines that give code. Those in a macro's body are left out, since each call has other counts. */
export function pressureByLine(model: SourceModel, path: string, firstLine: number, lastLine: number): LinePressure[] {
  const lines: LinePressure[] = [];
  for (let line = firstLine; line <= lastLine; line++) {
    const measured = measureLine(model, path, line);
    if (measured === undefined) continue;
    const { counts, isPeak, first } = measured;
    const before = model.assembly.instructions[first - 1]?.site;
    const continues = before !== undefined && model.program.routineAt(first) === model.program.routineAt(first - 1);
    const previous =
      lines.at(-1)?.line === before?.line ? lines.at(-1) : before && measureLine(model, before.file, before.line);
    const isSame = continues && previous !== undefined && areEqual(previous.counts, counts);
    lines.push({ line, counts, isPeak, isChange: !isSame });
  }
  return lines;
}

function measureLine(
  model: SourceModel,
  path: string,
  line: number,
): { counts: RegisterCounts; isPeak: boolean; first: number } | undefined {
  const indexes = model.instructionsAt(path, line);
  const [first = -1] = indexes;
  const site = model.assembly.instructions[first]?.site;
  if (site?.file !== path || site.line !== line) return undefined;

  let counts: RegisterCounts = { vgprs: 0, agprs: 0, sgprs: 0 };
  let isPeak = false;
  for (const index of indexes) {
    const routine = model.program.routineAt(index);
    if (routine === undefined) continue;
    counts = largerCounts(counts, routine.pressure.at(index - routine.source.first));
    isPeak ||= routine.pressure.peakIndex === index - routine.source.first;
  }
  return { counts, isPeak, first };
}

function areEqual(one: RegisterCounts, other: RegisterCounts): boolean {
  return one.vgprs === other.vgprs && one.agprs === other.agprs && one.sgprs === other.sgprs;
}
