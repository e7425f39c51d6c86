/** The work of the analysis thread. It assembles the text again, which is quicker than being sent the result. */
import { findings } from '../core/analysis/findings';
import { Program } from '../core/analysis/program';
import { assemble } from '../core/assembler/assemble';
import { AssemblyCache } from '../core/assembler/cache';
import type { AnalysisJob, AnalysisReply, AnalysisRequest, Port } from './analysis-thread';

interface Kept {
  readonly cache: AssemblyCache;
  program?: Program;
}

export function answerAnalyses(port: Port): void {
  const keptByPath = new Map<string, Kept>();
  port.on('message', ({ job, openPaths }: AnalysisRequest) => {
    for (const path of keptByPath.keys()) if (!openPaths.includes(path)) keptByPath.delete(path);
    const kept = keptByPath.get(job.source.path) ?? { cache: new AssemblyCache() };
    keptByPath.set(job.source.path, kept);
    port.postMessage(analyse(job, kept));
  });
}

function analyse({ source, options, files }: AnalysisJob, kept: Kept): AnalysisReply {
  try {
    const assembly = assemble(source, { ...options, readFile: (path) => files.get(path) }, kept.cache);
    kept.program = new Program(assembly, kept.program);
    return {
      findings: findings(kept.program),
      pressures: kept.program.routines.map(({ pressure }) => pressure.curves),
    };
  } catch (error) {
    return { error };
  }
}
