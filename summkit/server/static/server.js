// Requests to the server. Every address is relative, since the app may be mounted under a prefix.

import { byId } from "./dom.js";
import { isReadable, size } from "./inbox.js";

const MOST_BYTES = byId("chooser").dataset.maxMegabytes * 1e6;
let token = "";

/** A failure whose message is a sentence for the user. */
export class Problem extends Error {}

/** The server wants a token, or another one. */
export class Locked extends Problem {}

export function useToken(typed) {
  // No header can carry other characters, and fetch would blame the network.
  if (/[^\x20-\x7e\xa0-\xff]/.test(typed)) throw new Locked("That is not this server's token.");
  token = typed;
}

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

async function send(path, request) {
  const headers = { ...request.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { ...request, headers, cache: "no-store" }).catch(() => {
    throw new Problem("The server did not answer. Check that it is still running, and try again.");
  });
  if (response.status === 401) throw new Locked(token ? "That is not this server's token." : "");
  // A proxy in between may answer with a page of its own.
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new Problem(typeof answer?.detail === "string" ? answer.detail : `The server's answer (status ${response.status}) can't be read.`);
}
