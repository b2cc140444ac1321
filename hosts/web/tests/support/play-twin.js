/** The C interface's `play.c` in JavaScript, to show that the packaged runtime gives the native bits. */

import { Asset, Player } from "sinew-animation";

const player = new Player(await Asset.load(process.argv[2]), { palette: "mat3x4" });
for (let step = 0; step < 20; step++) {
  player.change(step < 10 ? "Walk" : "Run", { fade: 0.3 });
  player.update(0.1);
  const bytes = new Uint8Array(player.evaluate().palette.slice().buffer);
  const hash = bytes.reduce((sum, byte) => (Math.imul(sum, 31) + byte) >>> 0, 0);
  console.log(`palette ${hash.toString(16).padStart(8, "0")}`);
}
