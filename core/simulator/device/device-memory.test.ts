import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DeviceMemory } from './device-memory';

test('released memory is given out again, zeroed', () => {
  const memory = new DeviceMemory();
  const first = memory.allocate('first', 100);
  memory.allocate('second', 100);
  memory.bytes(first.start, 100).fill(7);
  memory.release(first.start);
  expect(memory.allocationAt(first.start)).toBeUndefined();
  const third = memory.allocate('third', 100);
  expect(third.start).toBe(first.start);
  expect(memory.bytes(third.start, 100)).toEqual(new Uint8Array(100));
});

test('in any order of taking and releasing, nothing overlaps and nothing is lost', () => {
  const memory = new DeviceMemory();
  const { freeBytes } = memory;
  const steps = fc.array(fc.record({ bytes: fc.integer({ min: 1, max: 1 << 20 }), victim: fc.nat(8) }), {
    size: 'medium',
  });
  const property = fc.property(steps, (all) => {
    for (const { bytes, victim } of all) {
      memory.allocate('block', bytes);
      if (victim < memory.allocations.length) memory.release(memory.allocations[victim]!.start);
      const edges = memory.allocations.flatMap(({ start, end }) => [start, end]);
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    }
    while (memory.allocations.length > 0) memory.release(memory.allocations[0]!.start);
    expect(memory.freeBytes).toBe(freeBytes);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("temporary memory goes when its work ends, other threads' too, unless it is kept", async () => {
  const memory = new DeviceMemory();
  const { freeBytes } = memory;
  await memory.temporarily(async () => {
    memory.allocate('arguments', 64);
    new DeviceMemory(memory.shared).reserve("a worker's", 1024);
    memory.keep(memory.reserve('code', 128));
    new DeviceMemory(memory.shared).reserve("a worker's", 1024);
  });
  expect(memory.allocations).toEqual([]);
  expect(memory.freeBytes).toBe(freeBytes - 128);
});
