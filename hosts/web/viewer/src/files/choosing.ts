/** Getting files from the user: by a dialog, or dropped, also as whole folders. */

import { byId } from "../dom.js";
import type { Chosen, Purpose } from "./messages.js";

const MOST_FILES = 2000;

/** The files come later, since a folder takes time to list. */
type Take = (purpose: Purpose, files: Promise<Chosen[]>) => void;

export function listenForFiles(take: Take): void {
  const picker = byId<HTMLInputElement>("picker");
  const buttons = { open: "open", add: "add", "add-controller": "add", "add-takes": "takes" } as const;
  let wanted: Purpose = "open";
  for (const [id, purpose] of Object.entries(buttons)) {
    byId(id).onclick = () => {
      wanted = purpose;
      picker.click();
    };
  }
  picker.onchange = () => {
    const files = Array.from(picker.files ?? [], named);
    // So that choosing the same file again is a change.
    picker.value = "";
    take(wanted, Promise.resolve(files));
  };
  listenForDrops(take);
}

function listenForDrops(take: Take): void {
  const overlay = byId("drop");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    overlay.hidden = false;
    for (const zone of overlay.children) zone.classList.toggle("over", zone === event.target);
  });
  addEventListener("dragleave", (event) => {
    if (event.relatedTarget === null) overlay.hidden = true;
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    overlay.hidden = true;
    const purpose = (event.target as HTMLElement).dataset?.purpose === "add" ? "add" : "open";
    const items = Array.from(event.dataTransfer?.items ?? []).filter((item) => item.kind === "file");
    take(purpose, gather(items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile()!)));
  });
}

function named(file: File): Chosen {
  return { name: file.name, bytes: file };
}

async function gather(queue: (FileSystemEntry | File)[]): Promise<Chosen[]> {
  const files: Chosen[] = [];
  for (const entry of queue) {
    if (queue.length > MOST_FILES)
      throw new Error(`That is over ${MOST_FILES} files. Drop one character's folder.`);
    if (entry instanceof File) files.push(named(entry));
    else if (entry.isDirectory) queue.push(...(await entriesOf(entry as FileSystemDirectoryEntry)));
    else {
      const bytes = await new Promise<File>((resolve, reject) =>
        (entry as FileSystemFileEntry).file(resolve, reject),
      );
      files.push({ name: entry.fullPath.slice(1), bytes });
    }
  }
  return files;
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  while (entries.length <= MOST_FILES) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) break;
    entries.push(...batch.filter((entry) => !entry.name.startsWith(".")));
  }
  return entries;
}
