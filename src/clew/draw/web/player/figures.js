// Numbers and labels as a person reads them.

export const grouped = (number) => number.toLocaleString("en-US");

export const rounded = (number, digits = 6) =>
  number.toLocaleString("en-US", {
    maximumSignificantDigits: Math.max(digits, wholeDigits(number)),
  });

const wholeDigits = (number) => Math.min(Math.ceil(Math.log10(Math.abs(number) + 1)), 21);

export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
