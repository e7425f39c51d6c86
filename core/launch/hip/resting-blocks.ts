/** The addresses of freed blocks rest for a while, so that a kernel which still uses them faults. */
import type { Allocation, DeviceMemory } from '../../simulator/device/device-memory';

const MOST_BLOCKS = 256;
const MOST_BYTES = 256 << 20;

export class RestingBlocks {
  private readonly blocks: Allocation[] = [];
  private total = 0;

  constructor(private readonly memory: DeviceMemory) {}

  get bytes(): number {
    return this.total;
  }

  add(allocation: Allocation): void {
    const { memory, blocks } = this;
    const freed = { ...allocation, name: `${allocation.name} and since freed` };
    memory.unmap(freed.start);
    memory.shared.unreachable.add(freed);
    blocks.push(freed);
    this.total += freed.end - freed.start;
    while (blocks.length > MOST_BLOCKS || (this.total > MOST_BYTES && blocks.length > 1)) this.releaseOldest();
  }

  releaseAll(): void {
    while (this.blocks.length > 0) this.releaseOldest();
  }

  private releaseOldest(): void {
    const oldest = this.blocks.shift();
    if (oldest === undefined) return;
    this.total -= oldest.end - oldest.start;
    this.memory.shared.unreachable.delete(oldest);
    this.memory.release(oldest.start);
  }
}
