import { type Layout, lengthAlong, type Stride } from './layout';
import { HIGH_SIGN, LOW_SIGN, type MatrixOperand, type MatrixProduct } from './product';

/** A product in terms of whole matrices, and then where their elements lie. */
export function describeProduct(product: MatrixProduct): string[] {
  const { a, b, c, d, indices, scales } = product;
  const blocks = lengthAlong(d.layout, 'block');
  const block = blocks > 1 ? '[b]' : '';
  const ranges = [`i < ${lengthAlong(d.layout, 'row')}`, `j < ${lengthAlong(d.layout, 'column')}`];
  const element = (name: string, operand: MatrixOperand, row: string, column: string): string =>
    withSigns(operand, `${name}${block}[${row}][${column}].${operand.element.name}`);
  const rowOfB = indices ? 'k / 2 * 4 + src2[i][k]' : 'k';
  const factors = [element('src0', a, 'i', 'k'), element('src1', b, rowOfB, 'j')];
  if (scales) factors.push(`2 ** (src3[i][k / ${product.termsPerSum}] + src4[k / ${product.termsPerSum}][j] - 254)`);
  const products = `sum(k < ${lengthAlong(a.layout, 'column')}: ${factors.join(' * ')})`;
  const sum = `${element(indices ? 'vdst' : 'src2', c, 'i', 'j')} + ${products}`;
  return [
    `for each ${[...(blocks > 1 ? [`b < ${blocks}`] : []), ...ranges].join(', ')}, whatever EXEC is:`,
    `  ${element('vdst', d, 'i', 'j')} = ${product.saturates ? `saturate(${sum})` : sum}`,
    ...describePlace('src0', a, 'i', 'k'),
    ...describePlace('src1', b, 'k', 'j'),
    ...describePlace('vdst', d, 'i', 'j'),
  ];
}

function withSigns({ clearedBits = 0, flippedBits = 0, element }: MatrixOperand, text: string): string {
  const size = clearedBits >= HIGH_SIGN ? `abs(${text})` : text;
  if (flippedBits === 0) return size;
  if (element.bits > 16 || flippedBits === LOW_SIGN + HIGH_SIGN) return `-${size}`;
  return `${flippedBits === LOW_SIGN ? 'negateEvenK' : 'negateOddK'}(${size})`;
}

/** For example `// src0: lane = {k[3:2], i[3:0]}, element = {k[1:0]}`. */
function describePlace(name: string, operand: MatrixOperand, row: string, column: string): string[] {
  const { layout, broadcast, element, firstBit, itemBits } = operand;
  const names = { block: 'b', copy: 'copy', row, column };
  const bits = (strides: Layout['lane']): string => {
    const fields = runsOf(strides).map(
      ({ axis, low, high }) => `${names[axis]}[${high > low ? `${high}:` : ''}${low}]`,
    );
    return `{${fields.reverse().join(', ')}}`;
  };
  const item = layout.item.length > 0 ? `, element = ${bits(layout.item)}` : '';
  const half = element.bits < itemBits ? `, in bits ${firstBit + element.bits - 1}:${firstBit}` : '';
  const place = `// ${name}: lane = ${bits(layout.lane)}${item}${half}`;
  if (broadcast === undefined) return [place];
  return [place, `// but lane L has the ${name} of lane ((L & ${broadcast.mask}) + ${broadcast.offset}) % 64`];
}

/** Joins neighbouring bits of one index. */
function runsOf(strides: readonly Stride[]): { axis: Stride['axis']; low: number; high: number }[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (const { axis, distance } of strides) {
    const bit = Math.log2(distance);
    const last = runs.at(-1);
    if (last?.axis === axis && last.high === bit - 1) last.high = bit;
    else runs.push({ axis, low: bit, high: bit });
  }
  return runs;
}
