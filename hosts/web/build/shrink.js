import { copyFileSync } from "node:fs";
export function shrink(a, b) {
  copyFileSync(a, b);
}
