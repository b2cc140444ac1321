/** Texts that both sides know by number, so that a frame copies none and makes no garbage. */

import { unexpected } from "../checks.js";
import { check, host, offer, textAt, wasm } from "./instance.js";

/** Beyond this many, all are forgotten and learnt again. */
const MOST_NAMES = 16384;

const encoder = new TextEncoder();
const texts = [""];
const numbers = new Map<string, number>();

host.learn_name = (address, length) => {
  texts.push(textAt(address, length));
  // No call is under way in a microtask, so nothing holds a number then.
  if (texts.length === MOST_NAMES) queueMicrotask(forget);
};

function forget(): void {
  wasm.names_forget();
  texts.length = 1;
  numbers.clear();
}

export function name(text: string): number {
  let number = numbers.get(text);
  if (number === undefined) {
    if (typeof text !== "string") throw unexpected(text, "a name");
    number = check(wasm.name_new(offer(encoder.encode(text))));
    numbers.set(text, number);
  }
  return number;
}

export function maybeName(text: string | undefined): number {
  return text === undefined ? 0 : name(text);
}

export function textOf(number: number): string {
  return texts[number];
}
