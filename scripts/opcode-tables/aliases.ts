/** Other names that LLVM accepts. The disassembler never prints them, so each candidate is put to the assembler. */
import type { Target } from '../../core/isa/target';
import type { Form } from './forms';
import { openLlvmMc } from './llvm-mc';
import { joinLine } from './specimen';

/** Ways in which instructions have been renamed, for spellings that are no processor's own. */
const RESPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/_b32$/, ''],
  [/_u32$/, '_i32'],
  [/_(num|nc|co)_/, '_'],
  [/_num_/, '_'],
  [/_pk_norm_/, '_pknorm_'],
  [/_pknorm_/, '_pk_norm_'],
  [/^ds_rsub/, 'ds_subrev'],
  [/_sub_clamp_/, '_csub_'],
  [/_atomic_(min|max|add)_flt$/, '_atomic_$1_num_flt'],
  [/_atomic_(min|max|add)_flt$/, '_atomic_f$1'],
  [/_atomic_(min|max)_f64$/, '_atomic_f$1_x2'],
  [/_atomic_f(min|max)_x2$/, '_atomic_$1_f64'],
  [/_d16_format_/, '_format_d16_'],
  [/_d16_hi_format_/, '_format_d16_hi_'],
  [/^(v_s?mfmac?_.*x\d+)_(\d+b_)?/, '$1'],
  [/^(v_smfmac_.*)_(.{3})_(.{3})$/, '$1$2$3'],
  [/^(v_mfma_.*x\d+)_(?:\d+b_)?bf16$/, '$1bf16_1k'],
  [/^(global_load_tr)_b(\d+)$/, '$1_b$2_w32'],
  [/^image_bvh(8|_dual)_/, 'bvh$1_'],
  [/^image_bvh/, 'bvh'],
  [/^v_interp_p2_f16$/, 'v_interp_p2_new_f32'],
  [/^ds_(param|direct)_load$/, 'lds_$1_load'],
];

export function aliasCandidates(mnemonics: readonly string[]): string[] {
  const respelled = mnemonics.flatMap((name) => RESPELLINGS.map(([pattern, text]) => name.replace(pattern, text)));
  return [...new Set([...mnemonics, ...respelled])];
}

/** Pairs of alias and mnemonic. */
export async function aliasesOf(
  target: Target,
  forms: readonly Form[],
  candidates: readonly string[],
): Promise<[string, string][]> {
  const llvm = openLlvmMc(target.name);
  const plain = forms.filter(({ format }) => format.extension === undefined && format.name !== 'VOPD');
  const mnemonics = new Set(forms.map(({ mnemonic }) => mnemonic));

  async function resolve(name: string): Promise<[string, string][]> {
    const { error = '' } = await llvm.assemble(name);
    if (/not supported on this GPU|invalid instruction/.test(error)) return [];
    const relatives = plain.filter(({ mnemonic }) => unitOf(mnemonic) === unitOf(name));
    const lines = new Set(relatives.map(({ line }) => joinLine({ ...line, name })));
    const answers = await Promise.all([...lines].map((line) => llvm.assemble(line)));
    const words = answers.find((answer) => answer.words !== undefined)?.words;
    const mnemonic = words && (await llvm.disassemble(words))?.replace(/(_e32|_e64)?( .*)?$/, '');
    return mnemonic !== undefined && mnemonics.has(mnemonic) ? [[name, mnemonic]] : [];
  }

  return (await Promise.all(candidates.filter((name) => !mnemonics.has(name)).map(resolve))).flat();
}

/** An alias keeps the start of the name, at least among the many scalar and vector instructions. */
function unitOf(name: string): string | undefined {
  return /^(s|v|buffer|tbuffer|flat|global|scratch)_/.exec(name)?.[1];
}
