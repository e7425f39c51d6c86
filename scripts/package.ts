/** Packs what the build left in dist/ into lanewise.vsix, or into the file that the first argument names. */
import { createVSIX } from '@vscode/vsce';

await createVSIX({
  packagePath: process.argv[2] ?? 'lanewise.vsix',
  dependencies: false,
  // With no repository address, there is nothing to rewrite the README's links to.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
