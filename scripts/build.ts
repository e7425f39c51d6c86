/** Bundles the command and the extension into dist/. */
import { hash } from 'node:crypto';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { BUNDLE_EXTENSION } from '../cli/startup/start';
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

/** What Node starts, as a process or as a thread. */
const PROGRAMS = {
  cli: 'cli/main.ts',
  'analysis-worker': 'server/thread/worker.ts',
  'debug-worker': 'debug-adapter/worker.ts',
  'simulator-worker': 'core/simulator/threads/worker.ts',
};

rmSync('dist', { recursive: true, force: true });

// V8 caches compiled code only for scripts, so each program is one function, whose modules start on first use.
const programs = await build({
  ...common,
  entryPoints: PROGRAMS,
  outdir: 'dist',
  outExtension: { '.js': BUNDLE_EXTENSION },
  format: 'cjs',
  supported: { 'dynamic-import': false },
  // Names stay, for profiles and reports of faults.
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
  banner: { js: '(function (require, __filename, __dirname, bundleUrl) {' },
  footer: { js: '})' },
  define: { 'import.meta.url': 'bundleUrl', 'import.meta.dirname': '__dirname' },
});

writeFileSync('dist/package.json', JSON.stringify({ type: 'commonjs' }));
for (const name of Object.keys(PROGRAMS)) {
  const digest = hash('sha256', readFileSync(`dist/${name}${BUNDLE_EXTENSION}`)).slice(0, 16);
  const contents = `#!/usr/bin/env node\nimport { start } from './start'; start('${name}', '${digest}');`;
  await build({ ...common, stdin: { contents, resolveDir: 'cli/startup' }, outfile: `dist/${name}.js`, format: 'cjs' });
}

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
  licensesOf([programs, extension, languageClient, views].map(({ metafile }) => metafile)),
);
