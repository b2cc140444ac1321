/** Refuses a misspelt option, which would otherwise do nothing. */
export function checkOptions(options: object, known: readonly string[]): void {
  if (typeof options !== "object") throw new TypeError(`expected options, but got ${String(options)}`);
  for (const key in options) {
    if (!known.includes(key))
      throw new TypeError(`there is no option "${key}"; choose from ${known.join(", ")}`);
  }
}

export const NO_OPTIONS = Object.freeze({});
