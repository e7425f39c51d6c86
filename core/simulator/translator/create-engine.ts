import { DebuggingEngine } from './debugging-engine';
import type { Engine, EngineOptions } from './engine';
import { instructionReaderOf } from './instruction-reader';
import { TranslatingEngine } from './translating-engine';

export function createEngine(options: EngineOptions): Engine {
  const reader = instructionReaderOf(options);
  return options.mode === 'fast' ? new TranslatingEngine(options, reader) : new DebuggingEngine(options, reader);
}
