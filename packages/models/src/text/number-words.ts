const SMALL = [
  ...['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten', 'eleven', 'twelve'],
  ...['thirteen', 'fourteen', 'fifteen', 'sixteen', 'seventeen', 'eighteen', 'nineteen'],
];
const TENS = ['twenty', 'thirty', 'forty', 'fifty', 'sixty', 'seventy', 'eighty', 'ninety'];

/** A whole number below a million in English, exactly as Python's `num2words` writes it. */
export function inWords(count: number): string {
  if (count < 20) return SMALL[count];
  if (count < 100) return TENS[Math.floor(count / 10) - 2] + (count % 10 ? `-${SMALL[count % 10]}` : '');
  const [unit, name] = count < 1000 ? [100, 'hundred'] : [1000, 'thousand'];
  const [head, rest] = [`${inWords(Math.floor(count / unit))} ${name}`, count % unit];
  return rest === 0 ? head : `${head}${rest < 100 ? ' and' : ','} ${inWords(rest)}`;
}
