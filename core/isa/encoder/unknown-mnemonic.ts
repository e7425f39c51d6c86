/** Says why a target has no instruction of some name, and what to write instead. */
import { nearestName } from '../../support/suggest';
import { listOf } from '../../support/wording';
import { canonicalMnemonic, hasMnemonic, mnemonicsOf, splitSuffix, targetsWithMnemonic } from '../opcodes';
import { refuse } from '../refusal';
import type { Span } from '../statement';
import { tableOf } from '../tables/table';
import type { Target } from '../target';
import { MAIN_TARGETS } from '../targets';

interface Explanation {
  readonly code: string;
  readonly message: string;
  readonly replacement?: string | undefined;
}

/** Renamings for which LLVM has no alias. Each applies in both directions. */
const RENAMINGS: readonly (readonly [string, string])[] = [
  ...['add', 'sub', 'subrev'].flatMap((verb) =>
    ['u16', 'i16', 'u32', 'i32'].map((type) => [`v_${verb}_${type}`, `v_${verb}_nc_${type}`] as const),
  ),
  ['v_addc_co_u32', 'v_add_co_ci_u32'],
  ['v_subb_co_u32', 'v_sub_co_ci_u32'],
  ['v_subbrev_co_u32', 'v_subrev_co_ci_u32'],
  ['v_addc_u32', 'v_addc_co_u32'],
  ['v_subb_u32', 'v_subb_co_u32'],
  ['v_mad_mix_f32', 'v_fma_mix_f32'],
  ['v_mad_mixlo_f16', 'v_fma_mixlo_f16'],
  ['v_mad_mixhi_f16', 'v_fma_mixhi_f16'],
  ['s_inst_prefetch', 's_set_inst_prefetch_distance'],
  ['s_waitcnt_vscnt', 's_wait_storecnt'],
];

/** Instructions that another one replaces without being the same. */
const SUCCESSORS = new Map([
  ['s_barrier', 's_barrier_signal -1 and s_barrier_wait -1'],
  ['v_mac_f32', 'v_fmac_f32'],
  ['v_mac_f16', 'v_fmac_f16'],
  ['v_mad_f32', 'v_fma_f32'],
  ['v_mad_f16', 'v_fma_f16'],
  ['v_madak_f32', 'v_fmaak_f32'],
  ['v_madmk_f32', 'v_fmamk_f32'],
  ['s_memtime', 's_getreg_b32 of the cycle counter'],
  ['s_memrealtime', 's_sendmsg_rtn_b64 with MSG_RTN_GET_REALTIME'],
  ['buffer_wbinvl1', 'buffer_gl0_inv and buffer_gl1_inv'],
  ['buffer_gl0_inv', 'global_inv'],
  ['buffer_gl1_inv', 'global_inv'],
]);

/** A file for another target repeats the same few names on thousands of lines, and each takes a search to explain. */
const recentExplanations = new Map<string, Explanation>();
const MOST_EXPLANATIONS = 2000;

export function refuseMnemonic(name: string, span: Span, target: Target): never {
  const key = `${target.name} ${name}`;
  const explanation = recentExplanations.get(key) ?? explain(name, target);
  if (recentExplanations.size >= MOST_EXPLANATIONS) recentExplanations.clear();
  recentExplanations.set(key, explanation);
  return refuse(span, explanation.code, explanation.message, explanation.replacement);
}

function explain(name: string, target: Target): Explanation {
  const { mnemonic, suffix } = splitSuffix(name);
  if (hasMnemonic(target, name)) {
    const message = `${mnemonic} has no ${suffix.slice(1)} encoding on ${target.name}: leave out ${suffix}`;
    return { code: 'encoding', message, replacement: mnemonic };
  }

  const homes = targetsWithMnemonic(name).map((home) => home.name);
  const local = [...otherNames(mnemonic)].find((other) => hasMnemonic(target, other));
  if (homes.length === 0 && local === undefined) return explainMisspelling(name, target);

  const code = 'other-target';
  const elsewhere = homes.length > 0 ? ` (it exists on ${listOf(homes, 'and')})` : '';
  const message = `${target.name} has no ${mnemonic}${elsewhere}`;
  if (local !== undefined) {
    const renamed = canonicalMnemonic(target, local);
    return { code, message: `${message}: here it is called ${renamed}`, replacement: renamed + suffix };
  }
  const successor = SUCCESSORS.get(mnemonic) ?? '';
  return {
    code,
    message: hasMnemonic(target, successor.replace(/ .*/, '')) ? `${message}: use ${successor}` : message,
  };
}

function explainMisspelling(name: string, target: Target): Explanation {
  const { mnemonic, suffix } = splitSuffix(name);
  const nearest = nearestName(mnemonic, [...mnemonicsOf(target), ...tableOf(target).aliases.keys()]);
  const replacement = nearest && nearest + suffix;
  const advice = replacement === undefined ? '' : `; did you mean ${replacement}?`;
  return { code: 'unknown-mnemonic', message: `unknown instruction ${name}${advice}`, replacement };
}

/** Every name that the same instruction has had, nearest first. */
function otherNames(mnemonic: string): Set<string> {
  const names = new Set([mnemonic]);
  const pairs = [RENAMINGS, ...MAIN_TARGETS.map((target) => tableOf(target).aliases)];
  for (const name of names) {
    for (const list of pairs) {
      for (const [first, second] of list) {
        if (first === name) names.add(second);
        if (second === name) names.add(first);
      }
    }
  }
  return names;
}
