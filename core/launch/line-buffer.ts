/** Gathers text that comes in pieces, and passes on whole lines without the last line end. */
export class LineBuffer {
  private unfinished = '';

  constructor(private readonly output: (lines: string) => void) {}

  add(text: string): void {
    const end = text.lastIndexOf('\n');
    if (end >= 0) this.output(this.unfinished + text.slice(0, end));
    this.unfinished = end >= 0 ? text.slice(end + 1) : this.unfinished + text;
  }

  flush(): void {
    if (this.unfinished !== '') this.add('\n');
  }
}
