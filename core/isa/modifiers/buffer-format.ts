/** The `format` of typed buffer instructions. gfx9 encodes a layout and a number type; later ones number the pairs. */
import { memoize } from '../../support/memoize';
import type { Encoding } from '../opcode';
import { refuse, requireRange } from '../refusal';
import type { WrittenModifier } from '../statement';
import { type NamedNumbers, nameOfNumber, namesInOrder, requireName } from '../symbolic/named-numbers';
import type { Generation } from '../target';
import { entriesOf, type ModifierSyntax, numberIn } from './syntax';

/** The bits of each component, and how they are read: `10_10_10_2` and `UNORM`. */
export interface BufferFormat {
  readonly layout: string;
  readonly numberType: string;
}

const LAYOUTS = `INVALID 8 16 8_8 32 16_16 10_11_11 11_11_10 10_10_10_2 2_10_10_10 8_8_8_8 32_32 16_16_16_16 32_32_32
  32_32_32_32 RESERVED_15`.split(/\s+/);
const NUMBER_TYPES = ['UNORM', 'SNORM', 'USCALED', 'SSCALED', 'UINT', 'SINT', 'RESERVED_6', 'FLOAT'];

const LAYOUT_NAMES = namesInOrder('BUF_DATA_FORMAT_', LAYOUTS.join(' '));
const NUMBER_TYPE_NAMES = namesInOrder('BUF_NUM_FORMAT_', NUMBER_TYPES.join(' '));

const DEFAULT_FORMAT = 1;
const HIGHEST_FORMAT = 127;

/** What each value of the field means, in an instruction or in a descriptor. */
export const bufferFormatsOf = memoize((generation: Generation): readonly BufferFormat[] => {
  if (generation === 'gfx9') {
    return NUMBER_TYPES.flatMap((numberType) => LAYOUTS.map((layout) => ({ layout, numberType })));
  }
  const pairs = LAYOUTS.slice(1, -1).flatMap((layout) =>
    NUMBER_TYPES.filter((type) => isNumbered(layout, type, generation)).map((numberType) => ({ layout, numberType })),
  );
  return [{ layout: 'INVALID', numberType: 'UNORM' }, ...pairs];
});

const unifiedNamesOf = memoize((generation: Generation): NamedNumbers => {
  const names = bufferFormatsOf(generation).map(({ layout, numberType }) => `${layout}_${numberType}`);
  return namesInOrder('BUF_FMT_', generation === 'gfx9' ? 'INVALID' : names.with(0, 'INVALID').join(' '));
});

export const BUFFER_FORMAT: ModifierSyntax = {
  parse(written, _spec, encoding) {
    const { name, value } = written;
    if (name === 'dfmt') return changeFormat(written, encoding, { layout: LAYOUTS[numberIn(written, 0, 15)] });
    if (name === 'nfmt') return changeFormat(written, encoding, { numberType: NUMBER_TYPES[numberIn(written, 0, 7)] });
    if (typeof value !== 'string' && typeof value !== 'object') {
      return requireRange(written, name, value, 0, HIGHEST_FORMAT);
    }

    const { name: processor, generation } = encoding.machine.target;
    const change: Partial<Record<keyof BufferFormat, string>> = {};
    for (const entry of entriesOf(written).map(String)) {
      if (entry.startsWith('BUF_FMT_')) {
        if (generation === 'gfx9') {
          refuse(written, 'modifier', `${processor} takes [BUF_DATA_FORMAT_…,BUF_NUM_FORMAT_…]`);
        }
        return requireName(written, `a format of ${processor}`, unifiedNamesOf(generation), entry);
      }
      if (entry.startsWith('BUF_NUM_')) {
        change.numberType = NUMBER_TYPES[requireName(written, 'a number format', NUMBER_TYPE_NAMES, entry)];
      } else {
        change.layout = LAYOUTS[requireName(written, 'a data format', LAYOUT_NAMES, entry)];
      }
    }
    return changeFormat(written, encoding, change);
  },

  print(value, _spec, { machine: { target } }) {
    if (value === DEFAULT_FORMAT) return '';
    if (target.generation !== 'gfx9') {
      const name = nameOfNumber(unifiedNamesOf(target.generation), value);
      return name === undefined ? `format:${value}` : `format:[${name}]`;
    }
    const [layout, numberType] = [value % LAYOUTS.length, Math.floor(value / LAYOUTS.length)];
    const names = [
      ...(layout === DEFAULT_FORMAT ? [] : [nameOfNumber(LAYOUT_NAMES, layout)]),
      ...(numberType === 0 ? [] : [nameOfNumber(NUMBER_TYPE_NAMES, numberType)]),
    ];
    return `format:[${names.join()}]`;
  },
};

/** The layout and the number type may come in separate modifiers, so each changes what was set before. */
function changeFormat(
  written: WrittenModifier,
  { machine, modifiers }: Encoding,
  change: Partial<BufferFormat>,
): number {
  const formats = bufferFormatsOf(machine.target.generation);
  const { layout, numberType } = { ...formats[modifiers.format ?? DEFAULT_FORMAT], ...change };
  const value = formats.findIndex((format) => format.layout === layout && format.numberType === numberType);
  return value >= 0
    ? value
    : refuse(written, 'modifier', `${machine.target.name} has no format ${layout} ${numberType}`);
}

function isNumbered(layout: string, numberType: string, generation: Generation): boolean {
  if (numberType === 'RESERVED_6') return false;
  if (layout.startsWith('32')) return numberType.endsWith('INT') || numberType === 'FLOAT';
  if (numberType === 'FLOAT') return layout.startsWith('16') || layout.includes('11');
  if (generation === 'gfx10') return true;
  return !layout.includes('11') && !(layout === '10_10_10_2' && numberType.endsWith('SCALED'));
}
