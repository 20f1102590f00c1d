// Numbers and labels as a person reads them.

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SIX_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 6 });

export const grouped = (number) => WHOLE.format(number);

export function rounded(number) {
  if (number >= 1e15 || (number > 0 && number < 1e-6)) return String(Number(number.toPrecision(6)));
  return (number < 1e6 ? SIX_DIGITS : WHOLE).format(number);
}

export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
