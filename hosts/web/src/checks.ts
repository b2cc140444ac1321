/** The error for an argument of the wrong type. */
export function unexpected(value: unknown, expected: string): TypeError {
  const isObject = typeof value === "object" && value !== null;
  const found = isObject ? Object.prototype.toString.call(value) : String(value).slice(0, 80);
  return new TypeError(
    `expected ${expected}, but got ${found}${value instanceof Promise ? "; await it first" : ""}`,
  );
}

/** Refuses a misspelt option, which would otherwise do nothing. */
export function checkOptions(options: object, known: readonly string[]): void {
  if (typeof options !== "object") throw unexpected(options, "options");
  for (const key in options) {
    if (!known.includes(key))
      throw new TypeError(`there is no option "${key}"; choose from ${known.join(", ")}`);
  }
}

export const NO_OPTIONS = Object.freeze({});
