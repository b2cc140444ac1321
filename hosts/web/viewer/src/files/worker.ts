/** Converts, away from the page's thread. */

import { load } from "./loading.js";
import type { Answer, Request } from "./messages.js";
import { save } from "./saving.js";

function answer(message: Answer): void {
  postMessage(message);
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  try {
    if ("format" in data) answer({ result: await save(data.current, data.format) });
    else
      answer({
        result: await load(data.purpose, data.files, data.current, (progress) => answer({ progress })),
      });
  } catch (error) {
    answer({ error: error instanceof Error ? error.message : String(error) });
  }
};
