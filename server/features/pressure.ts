/** Register pressure and occupancy, as inlay hints, code lenses and data for the client's views. */
import type { CodeLens, Command, InlayHint, Range } from 'vscode-languageserver';
import { describeCounts, describeOccupancy } from '../../core/analysis/resources/describe';
import { type LinePressure, pressureByLine } from '../../core/analysis/resources/line-pressure';
import { occupancyLevels, pressureSeries, registerLives } from '../../core/analysis/resources/pressure-plot';
import { resourcesOf } from '../../core/analysis/resources/resources';
import type { Routine } from '../../core/analysis/routine';
import { headOf } from '../../core/analysis/source/outline';
import { plainName } from '../../core/object/plain-name';
import type { SourceRange } from '../../core/support/diagnostic';
import { endOfLine, rangeOf } from '../convert';
import type { View } from '../documents/view';
import { ClientCommand, type PressurePlot, type RegisterCounts, type Settings } from '../protocol';

const IS_SHOWN: Readonly<Record<Settings['pressureHints'], (line: LinePressure) => boolean>> = {
  all: () => true,
  changes: ({ isChange, isPeak }) => isChange || isPeak,
  peak: ({ isPeak }) => isPeak,
  off: () => false,
};

export function pressureHints({ model, file, settings, failure }: View, { start, end }: Range): InlayHint[] {
  if (settings.pressureHints === 'off' || failure !== undefined) return [];
  const lines = pressureByLine(model, file.path, start.line, Math.min(end.line, file.lines.length - 1));
  return lines.filter(IS_SHOWN[settings.pressureHints]).map(({ line, counts, isPeak }) => ({
    position: endOfLine(file.lines, line),
    // Without the dot, the first count would read as more digits of a line that ends in a number.
    label: `· ${abbreviate(counts)}${isPeak ? ' ▲ peak' : ''}`,
    tooltip: `Live here: ${describeCounts(counts)}`,
    paddingLeft: true,
  }));
}

export function pressureLenses(view: View): CodeLens[] {
  if (!view.settings.codeLens) return [];
  return routinesIn(view).flatMap(({ routine, head }) => {
    const { kind, kernel } = routine.source;
    const commands = [reveal(view, `Peak: ${describeCounts(routine.pressure.peak)} live`, routine.peakSite)];
    if (kind !== 'function') {
      const occupancy = describeOccupancy(resourcesOf(view.model.program, routine));
      commands.push(reveal(view, `Occupancy: ${occupancy}`, kernel?.range ?? routine.peakSite));
    }
    return commands.map((command) => ({ range: rangeOf(head), command }));
  });
}

export function pressurePlot(view: View, line: number): PressurePlot | undefined {
  const all = routinesIn(view).sort((left, right) => left.head.line - right.head.line);
  const chosen = Math.max(
    0,
    all.findLastIndex(({ head }) => head.line <= line),
  );
  const { routine, head } = all[chosen] ?? {};
  if (routine === undefined || head === undefined) return undefined;
  const { source, pressure } = routine;
  const resources = resourcesOf(view.model.program, routine);
  // Code from an included file is shown at the last line before it.
  let lastLine = head.line;
  const lines = Array.from({ length: source.end - source.first }, (_, index) => {
    const site = routine.siteOf(index);
    if (site.file === view.file.path) lastLine = site.line;
    return lastLine;
  });
  const isFunction = source.kind === 'function';
  return {
    routines: all.map((entry) => ({ name: plainName(entry.routine.source.name), line: entry.head.line })),
    routine: chosen,
    lines,
    live: pressureSeries(routine),
    peakIndex: pressure.peakIndex,
    peak: describeCounts(pressure.peak),
    occupancy: isFunction ? undefined : describeOccupancy(resources),
    allocatedVectorRegisters: resources.demand.vectorRegisters,
    levels: isFunction ? [] : occupancyLevels(resources, routine),
    registers: registerLives(routine),
  };
}

function abbreviate({ vgprs, agprs, sgprs }: RegisterCounts): string {
  return agprs > 0 ? `${vgprs}v ${agprs}a ${sgprs}s` : `${vgprs}v ${sgprs}s`;
}

function routinesIn({ model, file, failure }: View): { routine: Routine; head: SourceRange }[] {
  // What the analysis thread could not survive would end the whole server here.
  if (failure !== undefined) return [];
  return model.program.routines.flatMap((routine) => {
    const head = routine.source.end > routine.source.first ? headOf(model, routine.source, file.path) : undefined;
    return head === undefined ? [] : [{ routine, head }];
  });
}

function reveal(view: View, title: string, place: SourceRange): Command {
  return { title, command: ClientCommand.revealLine, arguments: [view.locate(place).uri, place.line] };
}
