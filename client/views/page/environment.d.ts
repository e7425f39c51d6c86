/** The bundler gathers these into one style sheet. */
declare module '*.css';

/** VS Code gives this to every webview. */
declare function acquireVsCodeApi(): { postMessage(message: unknown): void };
