import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Only a guard against hangs: how fast things are is the benchmarks' business.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // Test files share their modules, so the opcode tables are loaded once per worker.
    isolate: false,
    // What tests compile stays out of the user's own cache.
    env: { LANEWISE_CACHE: join(tmpdir(), `lanewise-test-cache-${userInfo().username}`) },
  },
});
