/** Values that the runtime builds, on a stack. */

import { heap, host, textAt } from "./instance.js";

const ARRAYS = [Uint8Array, Uint16Array, Uint32Array, Float32Array];
const stack: unknown[] = [];

host.push_null = () => stack.push(null);
host.push_boolean = (value) => stack.push(value !== 0);
host.push_number = (value) => stack.push(value);
host.push_text = (address, length) => stack.push(textAt(address, length));
host.push_array = (kind, address, length) =>
  stack.push(new ARRAYS[kind](heap().bytes.slice(address, address + length).buffer));
host.gather_list = (count) => stack.push(stack.splice(stack.length - count));
host.gather_object = (address, length) => {
  const keys = textAt(address, length).split(" ");
  const values = stack.splice(stack.length - keys.length);
  stack.push(Object.fromEntries(keys.map((key, index) => [key, values[index]])));
};

/** What the last call has built. */
export function reply<T>(): T {
  return stack.pop() as T;
}
