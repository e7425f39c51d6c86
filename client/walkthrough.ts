import { commands, type Disposable, type ExtensionContext } from 'vscode';
import { Command, WALKTHROUGH } from './names';

export function registerWalkthrough({ extension }: ExtensionContext): Disposable {
  return commands.registerCommand(Command.openWalkthrough, async () => {
    await loadWalkthroughs();
    await commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#${WALKTHROUGH}`);
  });
}

/**
 * VS Code starts to read the extensions' walkthroughs when first asked about any. If that is to open one, it doesn't
 * find it yet, and shows its own. Asking about a step that doesn't exist fails, and changes nothing.
 */
async function loadWalkthroughs(): Promise<void> {
  await commands.executeCommand('welcome.markStepIncomplete', 'none').then(undefined, () => undefined);
}
