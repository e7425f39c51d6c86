/** Bundles the command and the extension into dist/. */
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { launchFileSchema } from './launch-schema';
import { licensesOf } from './licenses';

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

/** Programs that Node starts: each becomes dist/NAME.js. */
const programs: Record<string, string> = {
  cli: 'cli/main.ts',
  'analysis-worker': 'server/analysis-worker.ts',
  'debug-worker': 'debug-adapter/worker.ts',
  'simulator-worker': 'core/simulator/threads/worker.ts',
};

rmSync('dist', { recursive: true, force: true });

// Split into chunks, so that a command loads only the code that it uses.
const command = await build({
  ...common,
  entryPoints: programs,
  outdir: 'dist',
  format: 'esm',
  splitting: true,
  // Bundled CommonJS libraries still call require() for Node's own modules.
  banner: {
    js: [
      "import { createRequire as createBundleRequire } from 'node:module';",
      'const require = createBundleRequire(import.meta.url);',
    ].join('\n'),
  },
  define: { __filename: 'import.meta.filename' },
});

const inEditor = { ...common, format: 'cjs', minify: true } satisfies BuildOptions;

// The extension activates in every window. The language client, nine tenths of its code, loads only for our files.
const LANGUAGE_CLIENT = { library: 'vscode-languageclient/node', file: './language-client.cjs' };

const languageClient = await build({
  ...inEditor,
  entryPoints: [LANGUAGE_CLIENT.library],
  outfile: `dist/${LANGUAGE_CLIENT.file}`,
  external: ['vscode'],
});

const extension = await build({
  ...inEditor,
  entryPoints: ['client/extension.ts'],
  outfile: 'dist/extension.cjs',
  alias: { [LANGUAGE_CLIENT.library]: LANGUAGE_CLIENT.file },
  external: ['vscode', LANGUAGE_CLIENT.file],
  // With require(), the library's exports need not be guessed from its minified text.
  supported: { 'dynamic-import': false },
});

const views = await build({
  ...common,
  platform: 'browser',
  target: 'chrome122',
  minify: true,
  entryPoints: ['client/views/page/main.tsx'],
  outfile: 'dist/views.js',
});

// Clang compiles these on the user's machine.
for (const folder of ['include', 'runtime']) cpSync(`core/toolchain/${folder}`, `dist/${folder}`, { recursive: true });

writeFileSync('dist/launch.schema.json', JSON.stringify(launchFileSchema));
writeFileSync(
  'dist/third-party-licenses.txt',
  licensesOf([command, extension, languageClient, views].map(({ metafile }) => metafile)),
);
