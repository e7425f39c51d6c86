/** The names through which the code and the manifest refer to each other. */
import { ClientCommand } from '../server/protocol';

/** Also the section of the settings, and the debug type. */
export const EXTENSION = 'lanewise';

export const Language = { amdgpu: 'amdgpu', sp3: 'sp3' } as const;

export const ASSEMBLY_LANGUAGES: readonly string[] = Object.values(Language);

/** The URI scheme of a code object's disassembly. */
export const LISTING_SCHEME = 'lanewise-disassembly';

/** What the manifest's `when` clauses ask. */
export const ContextKey = {
  /** The paths of the C++ files that are HIP. */
  hipFiles: 'lanewise.hipFiles',
  /** Whether any launch configuration exists, of whichever debugger. */
  hasLaunches: 'lanewise.hasLaunches',
  /** The name of the example that was opened last, by which the walkthrough ticks its steps. */
  openedExample: 'lanewise.openedExample',
  showsCounts: 'lanewise.showsCounts',
} as const;

export const CODE_OBJECT_EDITOR = 'lanewise.codeObject';

export const WALKTHROUGH = 'start';

/** How the name of a stand-alone launch file ends. */
export const LAUNCH_FILE_SUFFIX = '.lanewise.json';

export const Command = {
  ...ClientCommand,
  run: 'lanewise.run',
  debug: 'lanewise.debug',
  saveDraft: 'lanewise.saveDraft',
  focus: 'lanewise.focus',
  nextLane: 'lanewise.nextLane',
  previousLane: 'lanewise.previousLane',
  nextWave: 'lanewise.nextWave',
  previousWave: 'lanewise.previousWave',
  nextWorkgroup: 'lanewise.nextWorkgroup',
  previousWorkgroup: 'lanewise.previousWorkgroup',
  whoWrote: 'lanewise.whoWrote',
  showCounts: 'lanewise.showCounts',
  hideCounts: 'lanewise.hideCounts',
  showLanes: 'lanewise.showLanes',
  showWaves: 'lanewise.showWaves',
  showMemory: 'lanewise.showMemory',
  showPressure: 'lanewise.showPressure',
  chooseTarget: 'lanewise.chooseTarget',
  disassemble: 'lanewise.disassemble',
  insertWaits: 'lanewise.insertWaits',
  expandWaits: 'lanewise.expandWaits',
  trimWaits: 'lanewise.trimWaits',
  copyExamples: 'lanewise.copyExamples',
  openExample: 'lanewise.openExample',
  openWalkthrough: 'lanewise.openWalkthrough',
  restartServer: 'lanewise.restartServer',
} as const;
