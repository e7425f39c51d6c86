/** Streams and events. Work is done when it is asked for, so they have little to do but exist. */
import { type Calls, Handles, HipError, Status } from './calls';
import type { HostProcess } from './host-process';

interface HipEvent {
  readonly isTimed: boolean;
  /** In milliseconds. */
  recordedAt: number | undefined;
}

/** The null stream, `hipStreamLegacy` and `hipStreamPerThread`. */
const DEFAULT_STREAMS = 3;

export class Streams {
  /** Each stream's flags. */
  private readonly streams = new Handles<number>('stream');
  private readonly events = new Handles<HipEvent>('event');

  constructor(private readonly host: HostProcess) {}

  /** Gives the stream's flags, or throws. */
  check(stream: number): number {
    return stream < DEFAULT_STREAMS ? 0 : this.streams.get(stream);
  }

  calls(): Calls {
    const { host, streams, events } = this;
    return {
      hipStreamCreate: (result, flags) => host.writeWord(result, streams.add(flags)),
      hipStreamDestroy: (stream) => void streams.remove(stream),
      hipStreamSynchronize: (stream) => void this.check(stream),
      hipStreamGetFlags: (stream, result) => host.writeInt(result, this.check(stream)),
      hipEventCreate: (result, isTimed) =>
        host.writeWord(result, events.add({ isTimed: isTimed !== 0, recordedAt: undefined })),
      hipEventDestroy: (event) => void events.remove(event),
      hipEventSynchronize: (event) => void events.get(event),
      hipEventRecord: (event, stream) => {
        this.check(stream);
        events.get(event).recordedAt = performance.now();
      },
      hipEventElapsedTime: (result, start, stop) => {
        const milliseconds = timeOf(events.get(stop)) - timeOf(events.get(start));
        host.write(result, new Uint8Array(Float32Array.of(milliseconds).buffer));
      },
    };
  }
}

function timeOf({ isTimed, recordedAt }: HipEvent): number {
  if (!isTimed) throw new HipError(Status.invalidHandle, 'the event was created with hipEventDisableTiming');
  if (recordedAt === undefined) throw new HipError(Status.invalidHandle, 'the event has not been recorded');
  return recordedAt;
}
