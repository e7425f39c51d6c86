import { Worker } from 'node:worker_threads';
import { Adapter } from './adapter';

/** Speaks DAP on the standard streams until the client disconnects or goes away. */
export function serveDap(): void {
  // Whatever the worker printed would break the protocol, so it gets a stdout of its own.
  const startThread = (): Worker => new Worker(new URL('./debug-worker.js', import.meta.url), { stdout: true });
  const adapter = new Adapter(startThread, () => process.stdout.write('', () => process.exit()));
  // The library waits for the input to close, and a file only ends.
  process.stdin.on('end', () => process.stdin.destroy());
  // Dying at once would leave a compiler running, or a buffer half saved.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, () => process.stdin.destroy());
  adapter.start(process.stdin, process.stdout);
}
