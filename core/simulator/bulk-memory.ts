/**
 * Copying and clearing at the speed of `memcpy`. On shared memory, JavaScript's own `copyWithin` and `fill`
 * move one atomic word at a time, which would cost a short wave more than its instructions do.
 */
import type { Code } from './translator/wasm/code';
import { ModuleBuilder } from './translator/wasm/module';

export interface BulkMemory {
  readonly copy: BulkOperation;
  readonly fill: BulkOperation;
}

/** `source` is an address for `copy`, and a byte for `fill`. */
type BulkOperation = (destination: number, source: number, bytes: number) => void;

const MEMORY_COPY = [0xfc, 10, 0, 0];
const MEMORY_FILL = [0xfc, 11, 0];

export function createBulkMemory(memory: WebAssembly.Memory): BulkMemory {
  return { copy: compile(MEMORY_COPY, memory), fill: compile(MEMORY_FILL, memory) };
}

function compile(instruction: Code, memory: WebAssembly.Memory): BulkOperation {
  const module = new ModuleBuilder();
  const main = module.function('main', [], (locals) => {
    const operands = Array.from({ length: 3 }, () => locals.parameter('i32').get);
    return [operands, instruction];
  });
  return module.instantiate<BulkOperation>(main, memory);
}
