import type { DebuggerEvent, OutputCategory, Place } from './model';

interface Pending {
  readonly category: OutputCategory;
  readonly lines: string[];
  place: Place | undefined;
}

/** Sends events in order. Lines that follow each other go as one event, since a logpoint may print millions. */
export class Output {
  private pending: Pending | undefined;

  constructor(private readonly send: (event: DebuggerEvent) => void) {}

  print(category: OutputCategory, line: string, place?: Place): void {
    if (this.pending?.category !== category) {
      this.flush();
      this.pending = { category, lines: [], place };
      queueMicrotask(() => this.flush());
    }
    if (this.pending.place !== place) this.pending.place = undefined;
    this.pending.lines.push(line);
  }

  emit(event: DebuggerEvent): void {
    this.flush();
    this.send(event);
  }

  flush(): void {
    if (!this.pending) return;
    const { category, lines, place } = this.pending;
    this.pending = undefined;
    this.send({ kind: 'output', category, text: `${lines.join('\n')}\n`, place });
  }
}
