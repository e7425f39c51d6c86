/** The state of a dispatch as data: to go back to it, or to move a workgroup to another thread. */
import type { Scheduler, SchedulerState } from './scheduler';
import type { Wave, Workgroup } from '../wave';

/** One that is taken before the first run starts the dispatch again. */
export interface Checkpoint {
  /** The memory that it holds beyond what it shares with the previous one. */
  readonly bytes: number;
  readonly scheduler: SchedulerState;
  readonly groups: readonly SavedGroup[];
  /** The content of each memory, by a name that is the same in all checkpoints. */
  readonly contents: ReadonlyMap<string, readonly Uint8Array[]>;
}

/** Its memories are live views, so the thread that it came from must leave it alone. */
export interface MovedGroup extends SavedGroup {
  readonly memories: readonly Uint8Array[];
}

interface SavedGroup {
  readonly index: number;
  readonly waves: readonly Pick<Wave, 'state' | 'pc' | 'barrierSignals' | 'barriersPassed'>[];
}

const CHUNK_BYTES = 16 << 10;
const ZEROS = new Uint8Array(CHUNK_BYTES);

/** Chunks that are zero, or the same as in `previous`, take no memory. */
export function takeCheckpoint(scheduler: Scheduler, previous?: Checkpoint): Checkpoint {
  let bytes = 0;
  const contents = new Map<string, Uint8Array[]>();
  for (const [name, memory] of namedMemoriesOf(scheduler)) {
    const earlier = previous?.contents.get(name);
    const chunks = chunksOf(memory).map((chunk, index) => {
      const same = earlier?.[index] ?? ZEROS.subarray(0, chunk.length);
      if (Buffer.compare(chunk, same) === 0) return same;
      bytes += chunk.length;
      return chunk.slice();
    });
    contents.set(name, chunks);
  }
  return { bytes, contents, scheduler: structuredClone(scheduler.state), groups: scheduler.resident.map(saveGroup) };
}

/** Waves and workgroups that were resident may come back as other objects. */
export function restoreCheckpoint(scheduler: Scheduler, checkpoint: Checkpoint): void {
  for (const group of scheduler.resident.splice(0).reverse()) scheduler.dispatch.release(group);
  for (const saved of checkpoint.groups) resumeGroup(scheduler, saved);
  scheduler.state = structuredClone(checkpoint.scheduler);
  for (const [name, memory] of namedMemoriesOf(scheduler)) writeChunks(memory, checkpoint.contents.get(name) ?? []);
  scheduler.dispatch.sanitizer?.forget();
}

export function packGroup(group: Workgroup): MovedGroup {
  return { ...saveGroup(group), memories: memoriesOf(group) };
}

export function adoptGroup(scheduler: Scheduler, moved: MovedGroup): void {
  const memories = memoriesOf(resumeGroup(scheduler, moved));
  memories.forEach((memory, index) => writeChunks(memory, chunksOf(moved.memories[index] ?? memory)));
}

function saveGroup({ index, waves }: Workgroup): SavedGroup {
  return {
    index,
    waves: waves.map(({ state, pc, barrierSignals, barriersPassed }) => ({
      state,
      pc,
      barrierSignals,
      barriersPassed,
    })),
  };
}

function resumeGroup(scheduler: Scheduler, { index, waves }: SavedGroup): Workgroup {
  const group = scheduler.makeResident(index);
  for (const wave of group.waves) Object.assign(wave, waves[wave.index]);
  return group;
}

function* namedMemoriesOf({ dispatch: { memory }, resident }: Scheduler): Generator<[name: string, Uint8Array]> {
  for (const { start, end } of memory.allocations) yield [`global ${start}`, memory.bytes(start, end - start)];
  for (const group of resident) {
    for (const [part, bytes] of memoriesOf(group).entries()) yield [`workgroup ${group.index} ${part}`, bytes];
  }
}

function memoriesOf({ lds, waves }: Workgroup): Uint8Array[] {
  const parts = [lds, ...waves.flatMap(({ scalars, vectors, scratch }) => [scalars, vectors, scratch])];
  return parts.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
}

function chunksOf(memory: Uint8Array): Uint8Array[] {
  const length = Math.ceil(memory.length / CHUNK_BYTES);
  return Array.from({ length }, (_, index) => memory.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES));
}

function writeChunks(memory: Uint8Array, contents: readonly Uint8Array[]): void {
  chunksOf(memory).forEach((chunk, index) => {
    const content = contents[index];
    // Writing zeros over zeros would make the system find real memory for pages that have none.
    if (content !== undefined && Buffer.compare(chunk, content) !== 0) chunk.set(content);
  });
}
