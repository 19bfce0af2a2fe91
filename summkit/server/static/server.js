// Asking the server for its models, and for a summary.

import { byId } from "./dom.js";
import { isReadable, size } from "./inbox.js";
import { Problem, send } from "./requests.js";

const MOST_BYTES = byId("chooser").dataset.maxMegabytes * 1e6;

export const listModels = () => send("models", {});

/** `source` has either `text` or `files`. The answer has `row`, `text` and `page`. */
export async function view(source, options, signal) {
  if (!source.files) {
    const body = JSON.stringify({ document: source.text, ...options });
    checkSize("The text", new Blob([body]).size);
    return send("view", { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
  }
  const body = new FormData();
  for (const [name, value] of Object.entries(options)) body.append(name, value);
  for (const { file, label } of source.files) {
    // The browser would call this a network error.
    if (!(await isReadable(file))) throw new Problem(`${label} can't be read. If it has changed, choose it again. If it is a folder, remove it and choose the files in it.`);
    checkSize(label, file.size);
    body.append(source.files.length > 1 ? "documents" : "document", file, label);
  }
  checkSize("This set of files", source.files.reduce((sum, { file }) => sum + file.size, 0));
  return send("view", { method: "POST", body, signal });
}

// The server refuses before it reads, so it can't name the file, and a browser that is still sending may miss its answer.
function checkSize(what, bytes) {
  if (bytes > MOST_BYTES) throw new Problem(`${what} has ${size(bytes)}, and this server takes ${size(MOST_BYTES)} at a time. Split it into parts, and summarize each.`);
}
