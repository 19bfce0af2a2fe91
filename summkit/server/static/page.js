// The page's flow: ask, wait, and show the newest answer or what went wrong. Nothing is kept beyond the visit.

import { byId, element } from "./dom.js";
import { source, useSample, watchInbox } from "./inbox.js";
import { copy, download } from "./keeping.js";
import { canSteer, chooseTopic, options, setModels, watchOptions } from "./options.js";
import { clearResult, showResult } from "./result.js";
import { Locked, Problem, listModels, useToken, view } from "./server.js";

const form = byId("ask");
let latest = null; // The controller of the newest request.
let shown = null; // The source and the answer that are on the page.

function announce(words, ...unseen) {
  byId("status").replaceChildren(words, element("span", { className: "unseen" }, ...unseen.map((each) => ` ${each}`)));
}

function complain(words) {
  byId("problem").replaceChildren(...(words ? [element("p", { className: "error" }, words)] : []));
  // A topic may have been clicked far down a long document.
  if (words) byId("problem").scrollIntoView({ block: "nearest" });
}

function report(error) {
  complain(error instanceof Problem ? error.message : `The page failed: ${error}`);
  if (error instanceof Locked) {
    byId("unlock").hidden = false;
    byId("token").select();
    byId("token").focus();
  }
}

function setBusy(busy) {
  document.body.classList.toggle("busy", busy);
  byId("result").ariaBusy = String(busy);
  announce(busy ? "Summarizing…" : "");
}

async function summarize(from) {
  latest?.abort();
  const { signal } = (latest = new AbortController());
  complain("");
  setBusy(true);
  try {
    if (!options().model) setModels(await listModels()); // The first try failed, or is still under way.
    const asked = options();
    const answer = await view(from, asked, signal);
    if (signal.aborted) return;
    setBusy(false);
    show(from, asked.model, answer);
  } catch (error) {
    if (signal.aborted) return;
    setBusy(false);
    // The summary of another document would look like the answer.
    if (from.text !== shown?.from.text || from.files !== shown?.from.files) clearResult();
    report(error);
  }
}

function show(from, model, answer) {
  function steer(topic) {
    chooseTopic(model, topic);
    if (form.reportValidity()) summarize(from);
  }

  shown = { from, answer };
  showResult(answer.page, from.name, canSteer(model) ? steer : null);
  const { sentences, topic, warnings } = answer.row;
  const about = topic === undefined ? "" : `, steered to topic ${topic}`;
  announce(`Summarized in ${sentences.length} ${sentences.length === 1 ? "sentence" : "sentences"}${about}.`, ...warnings);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const from = source();
  if (from) return summarize(from);
  complain("There is nothing to summarize yet. Paste some text, choose a file, or try the sample.");
  byId("text").focus();
});

byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

byId("sample").addEventListener("click", () => {
  useSample();
  form.requestSubmit();
});

byId("copy").addEventListener("click", async () => {
  if (await copy(shown.answer.text)) announce("Copied the summary.");
  else complain("The browser did not let the page copy. Select the summary, or download it.");
});

for (const button of document.querySelectorAll("[data-download]")) {
  button.addEventListener("click", () => download(shown.from, shown.answer, button.dataset.download));
}

byId("unlock").addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    useToken(byId("token").value.trim());
    setModels(await listModels());
  } catch (error) {
    return report(error);
  }
  byId("token").value = "";
  byId("unlock").hidden = true;
  complain("");
  announce("The server accepted the token.");
  byId(byId("text").hidden ? "summarize" : "text").focus();
});

watchInbox(announce);
watchOptions();
listModels().then(setModels).catch(report);
