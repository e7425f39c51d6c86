import type { DebuggerEvent, OutputCategory, Place } from './model';

interface Pending {
  readonly category: OutputCategory;
  readonly pieces: string[];
  place: Place | undefined;
}

/** Sends events in order. Lines that follow each other go as one event, since a logpoint may print millions. */
export class Output {
  private pending: Pending | undefined;

  constructor(private readonly send: (event: DebuggerEvent) => void) {}

  print(category: OutputCategory, line: string, place?: Place): void {
    this.write(category, `${line}\n`, place);
  }

  /** Adds no line end. */
  write(category: OutputCategory, text: string, place?: Place): void {
    if (this.pending?.category !== category) {
      this.flush();
      this.pending = { category, pieces: [], place };
      queueMicrotask(() => this.flush());
    }
    if (this.pending.place !== place) this.pending.place = undefined;
    this.pending.pieces.push(text);
  }

  emit(event: DebuggerEvent): void {
    this.flush();
    this.send(event);
  }

  flush(): void {
    if (!this.pending) return;
    const { category, pieces, place } = this.pending;
    this.pending = undefined;
    this.send({ kind: 'output', category, text: pieces.join(''), place });
  }
}
