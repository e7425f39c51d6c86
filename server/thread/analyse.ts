/** The work of the analysis thread. It assembles the text again, which is quicker than being sent the result. */
import { findings } from '../../core/analysis/findings';
import { type Memos, Program } from '../../core/analysis/program';
import { assemble } from '../../core/assembler/assemble';
import { AssemblyCache } from '../../core/assembler/cache';
import type { AnalysisJob, AnalysisReply, AnalysisRequest, Port } from './analysis-thread';

interface Kept {
  readonly cache: AssemblyCache;
  memos?: Memos;
}

const CANCELLED = Symbol('cancelled');

export function answerAnalyses(port: Port): void {
  const keptByPath = new Map<string, Kept>();
  port.on('message', (request: AnalysisRequest) => {
    if (request.kind === 'forget') {
      keptByPath.delete(request.path);
      return;
    }
    const { job, cancellation } = request;
    const kept = keptByPath.get(job.source.path) ?? { cache: new AssemblyCache() };
    keptByPath.set(job.source.path, kept);
    port.postMessage(analyse(job, kept, cancellation));
  });
}

/** What a cancelled job has found out stays with `kept`, so the next one goes on from there. */
function analyse({ source, options, files }: AnalysisJob, kept: Kept, cancellation: Int32Array): AnalysisReply {
  const stopIfCancelled = (): void => {
    if (Atomics.load(cancellation, 0) !== 0) throw CANCELLED;
  };
  try {
    stopIfCancelled();
    const assembly = assemble(
      source,
      { ...options, readFile: (path) => (path === source.path ? source.text : files.get(path)) },
      kept.cache,
    );
    const program = new Program(assembly, kept.memos);
    kept.memos = program.memos;
    const found = findings(program, stopIfCancelled);
    const pressures = program.routines.map((routine) => {
      stopIfCancelled();
      return routine.pressure.curves;
    });
    return { kind: 'done', findings: found, pressures };
  } catch (error) {
    return error === CANCELLED ? { kind: 'cancelled' } : { kind: 'failed', error };
  }
}
