// Requests to the server. Every address is relative, since the app may be mounted under a prefix.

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

export async function send(path, request) {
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
