import { isV4, type Address } from '../../../common/address.js';

export interface Variant {
  readonly longUrl: string;
  readonly weight: number;
  readonly name?: string;
}

interface NamedVariant {
  readonly longUrl: string;
  readonly name: string;
}

/** What reports call a variant: its name, or the letter of its place. */
export function nameOf({ name }: { name?: string | null }, index: number): string {
  return name ?? String.fromCharCode(65 + index);
}

/**
 * The same variant for the same link and address, on every day and every instance, with nothing stored. Of an IPv6
 * address only the network counts, since devices change the rest daily.
 */
export function pickVariant(
  variants: readonly Variant[],
  linkId: string,
  address: Address | undefined,
): NamedVariant | undefined {
  let hash = mix(parseInt(linkId.slice(-8), 16));
  if (address) hash = mix(isV4(address) ? hash ^ address.words[3] : mix(hash ^ address.words[0]) ^ address.words[1]);
  let point = ((hash >>> 0) / 2 ** 32) * variants.reduce((sum, { weight }) => sum + weight, 0);
  const index = variants.findIndex(({ weight }) => (point -= weight) < 0);
  const variant = variants[index];
  return variant && { longUrl: variant.longUrl, name: nameOf(variant, index) };
}

/** Spreads each bit over all 32, so that neighbouring addresses fall apart. */
function mix(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
