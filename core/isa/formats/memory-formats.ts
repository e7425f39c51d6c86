import type { Generation } from '../target';
import { defineFormat, type Format } from './format';

const LDS = 'vdst=63:56 addr=39:32 data0=47:40 data1=55:48 offset=15:0 offset0=7:0 offset1=15:8';
const BUFFER = 'vdata=47:40 vaddr=39:32 srsrc=52:48*4 soffset=63:56';
const FLAT = 'op=24:18 vdst=63:56 addr=39:32 data=47:40 saddr=54:48';
const IMAGE = 'vdata=47:40 vaddr=39:32 srsrc=52:48*4';
const EXPORT = 'en=3:0 target=9:4 vsrc0=39:32 vsrc1=47:40 vsrc2=55:48 vsrc3=63:56 done=11';

export function memoryFormats(generation: Generation): Format[] {
  return { gfx9, gfx10, gfx11, gfx12 }[generation]();
}

function gfx9(): Format[] {
  const cache = (glc: number, slc: number, scc: number): string =>
    `glc=${glc} slc=${slc} scc=${scc} sc0=${glc} nt=${slc} sc1=${scc}`;
  const addressing = 'idxen=13 offen=12 offset=11:0';
  return [
    defineFormat('DS', '110110', `op=24:17 ${LDS} gds=16 vdst.acc=25 addr.acc=25 data0.acc=25 data1.acc=25`),
    defineFormat('MUBUF', '111000', `op=24:18 ${BUFFER} ${addressing} ${cache(14, 17, 15)} lds=16 tfe=55 vdata.acc=55`),
    defineFormat('MTBUF', '111010', `op=18:15 ${BUFFER} format=25:19 ${addressing} ${cache(14, 54, 53)} vdata.acc=55`),
    ...flatFormats('15:14', `offset=12:0 ${cache(16, 17, 25)} lds=13 addr.enable=13 vdst.acc=55 data.acc=55`),
    defineFormat(
      'MIMG',
      '111100',
      `op=24:18,0 ${IMAGE} ssamp=57:53*4 dmask=11:8 unorm=12 ${cache(13, 25, 7)} a16=15 tfe=16 lwe=17 da=14 d16=63
       vdata.acc=16`,
    ),
    defineFormat('EXP', '110001', `${EXPORT} compr=10 vm=12`),
  ];
}

function gfx10(): Format[] {
  const buffer = 'idxen=13 offen=12 offset=11:0 glc=14 slc=54 dlc=15';
  return [
    defineFormat('DS', '110110', `op=25:18 ${LDS} gds=17`),
    defineFormat('MUBUF', '111000', `op=25:18 ${BUFFER} ${buffer} lds=16 tfe=55`),
    defineFormat('MTBUF', '111010', `op=18:16,53 ${BUFFER} format=25:19 ${buffer} tfe=55`),
    ...flatFormats('15:14', 'offset=11:0 glc=16 slc=17 dlc=12 lds=13'),
    defineFormat(
      'MIMG',
      '111100',
      `op=24:18,0 ${IMAGE} ssamp=57:53*4 nsa=2:1 dmask=11:8 dim=5:3 unorm=12 glc=13 slc=25 dlc=7 r128=15 a16=62
       tfe=16 lwe=17 d16=63`,
    ),
    defineFormat('EXP', '111110', `${EXPORT} compr=10 vm=12`),
  ];
}

function gfx11(): Format[] {
  const buffer = 'idxen=55 offen=54 offset=11:0 glc=14 slc=12 dlc=13 tfe=53';
  return [
    defineFormat('DS', '110110', `op=25:18 ${LDS} gds=17`),
    defineFormat('MUBUF', '111000', `op=25:18 ${BUFFER} ${buffer}`),
    defineFormat('MTBUF', '111010', `op=18:15 ${BUFFER} format=25:19 ${buffer}`),
    ...flatFormats('17:16', 'offset=12:0 glc=14 slc=15 dlc=13 addr.enable=55'),
    defineFormat(
      'MIMG',
      '111100',
      `op=25:18 ${IMAGE} ssamp=62:58*4 nsa=0 dmask=11:8 dim=4:2 unorm=7 glc=14 slc=12 dlc=13 r128=15 a16=16
       tfe=53 lwe=54 d16=17`,
    ),
    defineFormat('EXP', '111110', `${EXPORT} row_en=13`),
  ];
}

function gfx12(): Format[] {
  const cache = 'th=54:52 scope=51:50';
  const flat = `op=21:14 vdst=39:32 addr=71:64 data=62:55 saddr=6:0 addr.enable=49 offset=95:72 ${cache}`;
  const image = 'op=21:14 vdata=39:32 vaddr=71:64 srsrc=49:41 vaddr1=79:72 vaddr2=87:80 vaddr3=95:88';
  return [
    defineFormat('VDS', '110110', `op=25:18 ${LDS}`),
    defineFormat(
      'VBUFFER',
      '110001',
      `op=21:14 vdata=39:32 vaddr=71:64 srsrc=49:41 soffset=6:0 format=61:55 idxen=63 offen=62 offset=95:72 ${cache}
       tfe=22`,
    ),
    defineFormat('VFLAT', '11101100', flat),
    defineFormat('VSCRATCH', '11101101', flat),
    defineFormat('VGLOBAL', '11101110', flat),
    defineFormat('VIMAGE', '110100', `${image} vaddr4=63:56 dmask=25:22 dim=2:0 ${cache} r128=4 a16=6 tfe=55 d16=5`),
    defineFormat(
      'VSAMPLE',
      '111001',
      `${image} ssamp=63:55 dmask=25:22 dim=2:0 unorm=13 ${cache} r128=4 a16=6 tfe=3 lwe=40 d16=5`,
    ),
    defineFormat('VEXPORT', '111110', `${EXPORT} row_en=13`),
  ];
}

function flatFormats(segmentBits: string, fields: string): Format[] {
  return ['FLAT', 'SCRATCH', 'GLOBAL'].map((name, segment) =>
    defineFormat(name, '110111', `seg=${segmentBits}#${segment} ${FLAT} ${fields}`),
  );
}
