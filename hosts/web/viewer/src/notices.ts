/** Errors and warnings. */

import { byId, counted, element, fill } from "./dom.js";

const MOST_LISTED = 500;

export function showError(error: unknown): void {
  byId("error").hidden = false;
  const text = error instanceof Error ? error.message : String(error);
  byId("message").textContent = text;
  // A controller's error points into a line of its source.
  byId("message").classList.toggle("diagnostic", text.includes("\n"));
}

export function hideError(): void {
  byId("error").hidden = true;
}

export function showWarnings(warnings: readonly string[]): void {
  byId("warning-count").textContent =
    warnings.length === 0 ? "No warnings" : counted(warnings.length, "warning");
  const lines = warnings.slice(0, MOST_LISTED);
  if (warnings.length > MOST_LISTED) lines.push(`And ${warnings.length - MOST_LISTED} more.`);
  fill(
    byId("warning-list"),
    lines.map((line) => element("li", {}, line)),
  );
  byId<HTMLDetailsElement>("warnings").open = warnings.length > 0;
}
