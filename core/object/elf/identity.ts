/** How the file header records the processor, its settings, the ABI and the code object version. */
import type { Target } from '../../isa/target';
import { targetWithElfFlags } from '../../isa/targets';
import { UserError } from '../../support/errors';
import { hex } from '../../support/wording';
import type { Identity } from '../module';
import { nameOfCode } from './format';

export interface IdentityFields {
  readonly osAbi: number;
  readonly abiVersion: number;
  readonly flags: number;
}

const OS_ABIS = { plain: 0, hsa: 64, pal: 65 } as const;
const FIRST_VERSION = 2;
const LAST_VERSION = 6;
const GENERIC_VERSION_1 = 1 << 24;

/** From version 4 on, a setting takes two bits; before, one bit said that it was on. */
const Setting = { any: 1, off: 2, on: 3 } as const;
const SETTING_BITS = { xnack: { shift: 8, oldBit: 0x100 }, sramecc: { shift: 10, oldBit: 0x200 } } as const;
type SettingName = keyof typeof SETTING_BITS;

export function encodeIdentity(identity: Identity): IdentityFields {
  const { target } = identity.targetId;
  const generic = target.features.has('generic') ? GENERIC_VERSION_1 : 0;
  return {
    osAbi: OS_ABIS[identity.abi],
    abiVersion: identity.abi === 'hsa' ? identity.version - FIRST_VERSION : 0,
    flags: target.elfMachine | encodeSetting(identity, 'xnack') | encodeSetting(identity, 'sramecc') | generic,
  };
}

/** `targetInNote` serves the oldest code objects, whose flags name no processor. */
export function decodeIdentity(fields: IdentityFields, targetInNote: Target | undefined): Identity {
  const target = targetWithElfFlags(fields.flags) ?? targetInNote;
  if (target === undefined) {
    throw new UserError(`the code object is for an unsupported processor (EF_AMDGPU_MACH ${hex(fields.flags & 0xff)})`);
  }
  const abi = nameOfCode(OS_ABIS, fields.osAbi) ?? 'plain';
  const version = abi === 'hsa' ? fields.abiVersion + FIRST_VERSION : 3;
  if (version > LAST_VERSION) throw new UserError(`code object version ${version} is not supported`);
  const decodeSetting = (name: SettingName): boolean | undefined => {
    if (!target.features.has(name)) return undefined;
    const { shift, oldBit } = SETTING_BITS[name];
    if (version < 4) return (fields.flags & oldBit) !== 0;
    const setting = (fields.flags >> shift) & 3;
    return setting >= Setting.off ? setting === Setting.on : undefined;
  };
  return { abi, version, targetId: { target, xnack: decodeSetting('xnack'), sramecc: decodeSetting('sramecc') } };
}

function encodeSetting({ targetId, abi, version }: Identity, name: SettingName): number {
  if (!targetId.target.features.has(name)) return 0;
  const { shift, oldBit } = SETTING_BITS[name];
  const chosen = targetId[name];
  if (abi !== 'hsa' || version < 4) return chosen === false ? 0 : oldBit;
  if (chosen === undefined) return Setting.any << shift;
  return (chosen ? Setting.on : Setting.off) << shift;
}
