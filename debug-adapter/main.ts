import { Worker } from 'node:worker_threads';

/** Speaks DAP on the standard streams until the client disconnects or goes away. */
export async function serveDap(): Promise<void> {
  // Whatever the worker printed would break the protocol, so it gets a stdout of its own.
  const startThread = (): Worker => new Worker(new URL('./debug-worker.js', import.meta.url), { stdout: true });
  // The first thread loads its code while this one loads the rest of its own.
  const started = [startThread()];
  const { Adapter } = await import('./adapter');
  const adapter = new Adapter(
    () => started.pop() ?? startThread(),
    () => process.stdout.write('', () => process.exit()),
  );
  // The library waits for the input to close, and a file only ends.
  process.stdin.on('end', () => process.stdin.destroy());
  // Dying at once would leave a compiler running, or a buffer half saved.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, () => process.stdin.destroy());
  adapter.start(process.stdin, process.stdout);
}
