import type { Generation } from '../target';
import { defineFormat, type Format } from './format';

export function scalarFormats(generation: Generation): Format[] {
  return [
    defineFormat('SOP2', '10', 'op=29:23 sdst=22:16 ssrc0=7:0 ssrc1=15:8'),
    defineFormat('SOPK', '1011', 'op=27:23 sdst=22:16 simm16=15:0'),
    defineFormat('SOP1', '101111101', 'op=15:8 sdst=22:16 ssrc0=7:0'),
    defineFormat('SOPC', '101111110', 'op=22:16 ssrc0=7:0 ssrc1=15:8'),
    defineFormat('SOPP', '101111111', 'op=22:16 simm16=15:0'),
    scalarMemoryFormat(generation),
  ];
}

function scalarMemoryFormat(generation: Generation): Format {
  const operands = 'sdata=12:6 sbase=5:0*2 soffset=63:57';
  switch (generation) {
    case 'gfx9':
      return defineFormat('SMEM', '110000', `op=25:18 ${operands} soffset.enable=14 imm=17 offset=52:32 glc=16`);
    case 'gfx10':
      return defineFormat('SMEM', '111101', `op=25:18 ${operands} offset=52:32 glc=16 dlc=14`);
    case 'gfx11':
      return defineFormat('SMEM', '111101', `op=25:18 ${operands} offset=52:32 glc=14 dlc=13`);
    case 'gfx12':
      return defineFormat('SMEM', '111101', `op=18:13 ${operands} offset=55:32 th=24:23 scope=22:21`);
  }
}
