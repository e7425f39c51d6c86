/** What Node can start, as a process or as a thread. The build writes dist/NAME.js for each. */
export const PROGRAMS = {
  cli: () => import('../main'),
  'analysis-worker': () => import('../../server/thread/worker'),
  'debug-worker': () => import('../../debug-adapter/worker'),
  'simulator-worker': () => import('../../core/simulator/threads/worker'),
};
