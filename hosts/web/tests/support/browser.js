import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The program that CHROMIUM names, or one on the path. It draws on the CPU. */
export function launch() {
  const places = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "google-chrome"].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  if (!executablePath)
    throw new Error("These tests need Chromium: put it on the path, or name it in CHROMIUM.");
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

/** Serves a folder as the plainest host would, with `extras` over it. */
export async function serve(folder, extras = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = extras[path] ?? (await readFile(join(folder, path)).catch(() => undefined));
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" })
      .end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}

/** A page that collects its errors in `faults`. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => {
    const isFault = message.type() === "error" || /GL_INVALID|THREE\./.test(message.text());
    if (isFault && !message.location().url.endsWith("favicon.ico")) page.faults.push(message.text());
  });
  await page.goto(url);
  return page;
}
