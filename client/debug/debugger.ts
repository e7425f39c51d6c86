/** The `lanewise` debug type: its configurations, its adapter and its hovers. */
import {
  DebugAdapterExecutable,
  type DebugConfiguration,
  type Disposable,
  debug,
  EvaluatableExpression,
  languages,
  type Position,
  Range,
  type TextDocument,
} from 'vscode';
import type { LanguageServer } from '../language-server';
import { ASSEMBLY_LANGUAGES, EXTENSION } from '../names';
import { showError } from '../notifications';
import { OPEN_FILE_CONFIGURATION } from './configuration';
import { hoveredExpression } from './hovered-expression';
import { renewUnsavedText, withEditorState, withOpenFile } from './resolve';

export function registerDebugger(commandPath: string, server: LanguageServer): Disposable[] {
  return [
    debug.registerDebugConfigurationProvider(EXTENSION, {
      provideDebugConfigurations: () => [OPEN_FILE_CONFIGURATION],
      resolveDebugConfiguration: (_folder, launch) => resolveOrCancel(() => withOpenFile(launch)),
      resolveDebugConfigurationWithSubstitutedVariables: (folder, launch) =>
        resolveOrCancel(() => withEditorState(launch, folder, server)),
    }),
    debug.registerDebugAdapterDescriptorFactory(EXTENSION, {
      // The editor's own executable is a Node, so none has to be installed.
      createDebugAdapterDescriptor: () =>
        new DebugAdapterExecutable(process.execPath, [commandPath, 'dap'], { env: { ELECTRON_RUN_AS_NODE: '1' } }),
    }),
    debug.registerDebugAdapterTrackerFactory(EXTENSION, {
      createDebugAdapterTracker: () => ({ onWillReceiveMessage: interceptRestart }),
    }),
    languages.registerEvaluatableExpressionProvider(ASSEMBLY_LANGUAGES, { provideEvaluatableExpression }),
  ];
}

/** After an exception, VS Code would also write a launch.json and open it. */
async function resolveOrCancel(
  resolve: () => DebugConfiguration | Promise<DebugConfiguration>,
): Promise<DebugConfiguration | undefined> {
  try {
    return await resolve();
  } catch (error) {
    showError(error);
    return undefined;
  }
}

function interceptRestart(message: { command?: string; arguments?: { arguments?: DebugConfiguration } }): void {
  const launch = message.arguments?.arguments;
  if (message.command === 'restart' && launch !== undefined) renewUnsavedText(launch);
}

function provideEvaluatableExpression(
  document: TextDocument,
  { line, character }: Position,
): EvaluatableExpression | undefined {
  const span = hoveredExpression(document.lineAt(line).text, character);
  return span && new EvaluatableExpression(new Range(line, span.start, line, span.end));
}
