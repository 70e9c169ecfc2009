// Numbers and lists in words.

const formatter = (options) => new Intl.NumberFormat("en-US", options).format;
const DOLLARS = { style: "currency", currency: "USD", signDisplay: "negative" };
const BRIEF = { ...DOLLARS, notation: "compact", maximumSignificantDigits: 3 };

export const wholeDollars = formatter({ ...DOLLARS, maximumFractionDigits: 0 });
const threeFigures = formatter(BRIEF);

export const number = formatter();
export const exactMoney = formatter(DOLLARS);
export const moneyChange = formatter({ ...BRIEF, signDisplay: "always" });
export const money = (amount) => (Math.abs(amount) < 1000 ? exactMoney : wholeDollars)(amount);
export const briefMoney = (amount) =>
  (Math.abs(amount) < 10_000 ? wholeDollars : threeFigures)(amount);
export const count = (size, noun) => `${number(size)} ${noun}${size === 1 ? "" : "s"}`;

/** Never rounds a doubt away to 100%, or a chance away to 0%. */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** A model's probability, which is short of certain even where the server has rounded it to 1. */
export const chance = (probability) => percent(Math.min(probability, 0.999));
