/** `lanewise info`: the resources, peak register pressure and occupancy of each kernel. */
import { describeCounts, describeOccupancy } from '../core/analysis/resources/describe';
import { Program } from '../core/analysis/program';
import { type Resources, resourcesOf } from '../core/analysis/resources/resources';
import type { Routine } from '../core/analysis/routine';
import { describePlace } from '../core/support/diagnostic';
import { mentionGuessedTarget, stopOnSyntaxErrors } from './assemble-file';
import { assembleSourceOrObject } from './assemble-object';
import type { ReportFlags } from './analysis-commands';

interface Report {
  readonly routine: Routine;
  readonly resources: Resources;
}

export async function info(path: string, flags: ReportFlags): Promise<void> {
  const assembly = await assembleSourceOrObject(path, flags);
  stopOnSyntaxErrors(assembly);
  mentionGuessedTarget(path, assembly);
  const program = new Program(assembly);
  const kernels = program.routines.filter(({ source }) => source.kind === 'kernel');
  // Without descriptors, any piece of code may be a kernel.
  const routines = kernels.length > 0 ? kernels : program.routines;
  const reports = routines.map((routine) => ({ routine, resources: resourcesOf(program, routine) }));

  if (flags.json) console.log(JSON.stringify(reports.map(toJson), undefined, 2));
  else if (reports.length > 0) console.log(reports.map(toText).join('\n\n'));
  else console.error(`${path} has no code`);
}

function toJson({ routine, resources }: Report): object {
  const { vgprs, agprs, sgprs, ldsBytes, scratchBytes, codeBytes, occupancy } = resources;
  const { target, waveSize } = routine.assembly.machine;
  const { peak } = routine.pressure;
  return {
    name: routine.source.name,
    target: target.name,
    waveSize,
    vgprs,
    agprs,
    sgprs,
    ldsBytes,
    scratchBytes,
    codeBytes,
    occupancy: occupancy.waves,
    occupancyLimitedBy: occupancy.limitedBy,
    peakLiveVgprs: peak.vgprs,
    peakLiveAgprs: peak.agprs,
    peakLiveSgprs: peak.sgprs,
    peakLine: routine.peakSite.line + 1,
  };
}

function toText({ routine, resources }: Report): string {
  const { target, waveSize } = routine.assembly.machine;
  return [
    `${routine.source.name || '(unnamed code)'} (${target.name}, wave${waveSize})`,
    `  registers  ${describeCounts(resources)}`,
    `  peak live  ${describeCounts(routine.pressure.peak)}, at ${describePlace(routine.peakSite)}`,
    `  LDS        ${resources.ldsBytes} bytes`,
    `  scratch    ${resources.scratchBytes} bytes for each work-item`,
    `  code       ${resources.codeBytes} bytes`,
    `  occupancy  ${describeOccupancy(resources)}`,
  ].join('\n');
}
