/** Bundles the command and the extension into dist/. */
import { existsSync, rmSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';

const common: BuildOptions = { bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

/** Programs that Node starts: each becomes dist/NAME.js. */
const programs: Record<string, string> = {
  cli: 'cli/main.ts',
  'simulator-worker': 'core/simulator/threads/worker.ts',
};

rmSync('dist', { recursive: true, force: true });

// Split into chunks, so that a command loads only the code that it uses.
await build({
  ...common,
  entryPoints: programs,
  outdir: 'dist',
  format: 'esm',
  splitting: true,
  mainFields: ['module', 'main'],
  // Bundled CommonJS libraries still call require() for Node's own modules.
  banner: {
    js: [
      "import { createRequire as createBundleRequire } from 'node:module';",
      'const require = createBundleRequire(import.meta.url);',
    ].join('\n'),
  },
  define: { __filename: 'import.meta.filename' },
});

if (existsSync('client/extension.ts')) {
  await build({
    ...common,
    entryPoints: ['client/extension.ts'],
    outfile: 'dist/extension.cjs',
    format: 'cjs',
    mainFields: ['module', 'main'],
    external: ['vscode'],
    minify: true,
  });
}
