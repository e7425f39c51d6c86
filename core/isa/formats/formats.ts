import { memoize } from '../../support/memoize';
import type { Generation } from '../target';
import type { Format } from './format';
import { memoryFormats } from './memory-formats';
import { scalarFormats } from './scalar-formats';
import { vectorFormats } from './vector-formats';

export const formatsOf = memoize((generation: Generation): readonly Format[] => [
  ...scalarFormats(generation),
  ...vectorFormats(generation),
  ...memoryFormats(generation),
]);
