/** Runs the benchmark's page on some .glb files, and prints its table. */

import { launch, openPage, serve } from "./browser.js";
import { PACKAGE } from "./files.js";

const browser = await launch();
const page = await openPage(browser, `${await serve(`${PACKAGE}/site`)}/benchmark.html`);
await page.setInputFiles("#files", process.argv.slice(2));
await page.locator("#status", { hasText: /^(?!Measuring)./ }).waitFor({ timeout: 0 });
console.log(await page.innerText("table"), await page.innerText("#status"), ...page.faults);
await page.screenshot({ path: `${PACKAGE}/target/screenshots/benchmark.png`, fullPage: true, timeout: 0 });
await browser.close();
