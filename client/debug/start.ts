/** The Run and Debug buttons. Unlike F5, they always start the file that they belong to. */
import { commands, type DebugConfiguration, type Disposable, debug, type Uri, window, workspace } from 'vscode';
import { Command } from '../names';
import { showError } from '../notifications';
import { bareConfigurationFor, programOf, savedConfigurationsFor } from './configuration';

export function registerStartCommands(): Disposable[] {
  return [
    commands.registerCommand(Command.run, (clicked?: Uri) => start(clicked, { noDebug: true }).catch(showError)),
    commands.registerCommand(Command.debug, (clicked?: Uri) => start(clicked, { noDebug: false }).catch(showError)),
  ];
}

export async function start(
  clicked: Uri | undefined,
  options: { readonly noDebug: boolean },
  extraKeys: object = {},
): Promise<void> {
  const document = clicked ?? window.activeTextEditor?.document.uri;
  if (document === undefined) return;
  const folder = workspace.getWorkspaceFolder(programOf(document));
  const saved = folder === undefined ? [] : savedConfigurationsFor(document, folder);
  const configuration = saved.length > 1 ? await pick(saved) : (saved[0] ?? bareConfigurationFor(document));
  if (configuration === undefined) return;
  // A run has nothing to show but its output.
  const presentation = options.noDebug ? { internalConsoleOptions: 'openOnSessionStart' } : {};
  await debug.startDebugging(folder, { ...presentation, ...configuration, ...extraKeys }, options);
}

async function pick(configurations: readonly DebugConfiguration[]): Promise<DebugConfiguration | undefined> {
  const items = configurations.map((configuration) => ({ label: configuration.name, configuration }));
  return (await window.showQuickPick(items, { title: 'Launches of This File' }))?.configuration;
}
