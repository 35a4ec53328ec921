/** The seconds in `S`, `M:S` or `H:M:S`, where `S` may have decimals. */
export function clockSeconds(clock: string): number {
  const [whole, decimals = '0'] = clock.split('.');
  const seconds = whole.split(':').reduce((total, part) => total * 60 + Number(part), 0);
  // Read as one numeral, 1:02.3 is the very same double as 62.3.
  return Number(`${seconds}.${decimals}`);
}
