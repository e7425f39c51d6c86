/** Launches of the debugger's fixtures. */
import { createDebuggee } from '../core/debugger/debuggee';
import { Output } from '../core/debugger/output';
import { loadProgram } from '../core/launch/program';
import { fixture, programOf } from './debug-transcript';

/** Three workgroups of two waves compute y[i] = 2.5 * i for i below 150, so the last wave has nothing to do. */
export function scale(changes = {}) {
  return {
    program: fixture('scale.s'),
    kernel: 'scale',
    grid: [3],
    block: [64],
    buffers: { x: { type: 'f32', count: 192, fill: 'iota' }, y: { type: 'f32', count: 192 } },
    args: ['&x', '&y', { f32: 2.5 }, { u32: 150 }],
    ...changes,
  };
}

export function rotate(workgroups: number, rounds: number, changes = {}) {
  return {
    program: fixture('rotate.s'),
    grid: [workgroups],
    block: [64],
    buffers: { result: { type: 'u32', count: workgroups * 64 }, counter: { type: 'u32', count: 1 } },
    args: ['&result', '&counter', { u32: rounds }],
    ...changes,
  };
}

export function calls(changes = {}) {
  return { program: fixture('calls.s'), kernel: 'main', registers: {}, stopOnEntry: true, ...changes };
}

/** One wave of bare code. */
export function bare(text: string, changes = {}) {
  return { program: programOf(text), target: 'gfx1201', registers: {}, ...changes };
}

/** For tests of the debugger's parts. */
export function debuggeeOf(text: string, changes = {}) {
  const launch = bare(text, changes);
  return createDebuggee(launch, loadProgram(launch), {}, new Output(() => {}));
}
