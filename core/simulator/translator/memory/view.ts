/** Reads and writes a linear memory that may grow. A shared memory's old buffers stay valid, only shorter. */
export class MemoryView {
  private view: DataView;
  private length: number;

  constructor(private readonly memory: WebAssembly.Memory) {
    this.view = new DataView(memory.buffer);
    this.length = this.view.byteLength;
  }

  word(address: number): number {
    return this.reaching(address + 4).getUint32(address, true);
  }

  /** A live view. */
  words(address: number, count: number): Uint32Array {
    return new Uint32Array(this.reaching(address + count * 4).buffer, address, count);
  }

  setWord(address: number, value: number): void {
    this.reaching(address + 4).setUint32(address, value, true);
  }

  /** For a few bytes, where a loop is quicker than `copyWithin`. */
  copy(destination: number, source: number, bytes: number): void {
    const view = this.reaching(Math.max(destination, source) + bytes);
    for (let offset = 0; offset < bytes; offset++) view.setUint8(destination + offset, view.getUint8(source + offset));
  }

  private reaching(end: number): DataView {
    if (end > this.length) {
      this.view = new DataView(this.memory.buffer);
      this.length = this.view.byteLength;
    }
    return this.view;
  }
}
