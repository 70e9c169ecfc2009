// Numbers and lists in words.

const formatter = (options) => new Intl.NumberFormat("en-US", options).format;

let currency = "$";

/** The sign that all money is written with from now on. */
export const useCurrency = (sign) => (currency = sign);

function moneyFormatter(options) {
  const format = formatter({
    style: "currency",
    currency: "USD",
    signDisplay: "negative",
    ...options,
  });
  return (amount) =>
    format(amount)
      .replace("$", () => currency)
      .replace("-", "−");
}

const BRIEF = { notation: "compact", maximumSignificantDigits: 3 };
const threeFigures = moneyFormatter(BRIEF);

export const number = formatter();
export const byName = new Intl.Collator("en", { numeric: true }).compare;
export const wholeMoney = moneyFormatter({ maximumFractionDigits: 0 });
export const exactMoney = moneyFormatter();
export const money = (amount) => (Math.abs(amount) < 1000 ? exactMoney : wholeMoney)(amount);
export const briefMoney = (amount) =>
  (Math.abs(amount) < 10_000 ? wholeMoney : threeFigures)(amount);
export const signed = (format, amount) => (amount > 0 ? "+" : "") + format(amount);
export const count = (size, noun) => `${number(size)} ${noun}${size === 1 ? "" : "s"}`;

/** Never rounds a doubt away to 100%, or a chance away to 0%. */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** A model's probability, which is short of certain even where the server has rounded it to 1. */
export const chance = (probability) => percent(Math.min(probability, 0.999));
