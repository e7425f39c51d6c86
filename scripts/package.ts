/** Packs what the build left in dist/ into lanewise.vsix, or into the file that the first argument names. */
import { createVSIX } from '@vscode/vsce';

await createVSIX({
  packagePath: process.argv[2] ?? 'lanewise.vsix',
  dependencies: false,
  // The project's own README is about a checkout, and VS Code can't follow its links or show its image.
  readmePath: 'client/README.md',
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
