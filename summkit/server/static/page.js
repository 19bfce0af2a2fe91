// The page's flow: ask, wait, and show the newest answer or what went wrong. Nothing is kept beyond the visit.

import { byId, element } from "./dom.js";
import { isCurrent, source, useSample, watchInbox } from "./inbox.js";
import { copy, download } from "./keeping.js";
import { canSteer, chooseTopic, options, setModels, watchOptions } from "./options.js";
import { Locked, Problem, useToken } from "./requests.js";
import { clearResult, showResult } from "./result.js";
import { listModels, view } from "./server.js";

const form = byId("ask");
const views = byId("views").querySelectorAll("button");
const SLOW_MILLISECONDS = 3000;
let running = null; // The source, the controller and the timer of the request that is awaited.
let shown = null; // The source, the options and the answer that are on the page.
let chosen = null; // The source for which a view was chosen, and whether that is the overview. Otherwise the server chooses.
let refused = null; // The source that the complaint on the page is about.

function announce(words, ...unseen) {
  byId("status").replaceChildren(words, element("span", { className: "unseen" }, ...unseen.map((each) => ` ${each}`)));
}

function complain(words, from = null) {
  refused = from;
  byId("problem").replaceChildren(...(words ? [element("p", { className: "error" }, words)] : []));
  // A topic may have been clicked far down a long document.
  if (words) byId("problem").scrollIntoView({ block: "nearest" });
}

function report(error, from) {
  complain(error instanceof Problem ? error.message : `The page failed: ${error}`, from);
  if (error instanceof Locked) {
    byId("unlock").hidden = false;
    byId("token").select();
    byId("token").focus();
  }
}

/** Call off any request, and wait for a summary of `from`, or for nothing if that is null. */
function waitFor(from) {
  running?.controller.abort();
  clearTimeout(running?.timer);
  const slow = `Still summarizing…${from?.files ? " A scan takes a few seconds for each page." : ""}`;
  running = from && { from, controller: new AbortController(), timer: setTimeout(announce, SLOW_MILLISECONDS, slow) };
  document.body.classList.toggle("busy", Boolean(running));
  byId("result").ariaBusy = String(Boolean(running));
  // They would give the summary that is about to be replaced.
  for (const button of byId("actions").querySelectorAll("button")) button.disabled = Boolean(running);
  announce(running ? "Summarizing…" : "");
  markOutdated();
}

function markOutdated() {
  let words = "";
  if (shown && !running) {
    if (!isCurrent(shown.from)) words = `This is the summary of the ${shown.from.files ? "files" : "text"} that you gave before.`;
    else if (JSON.stringify(options()) !== JSON.stringify(shown.asked)) words = "This summary was made with other options.";
  }
  words &&= `${words} Press Summarize for a new one.`;
  if (words === byId("outdated").textContent) return; // Or a screen reader would say it at every key.
  byId("outdated").replaceChildren(...(words ? [element("p", { className: "warning" }, words)] : []));
  if (words) announce("");
}

function onFormChange() {
  if (running && !isCurrent(running.from)) {
    waitFor(null);
    announce("Stopped, since the document has changed.");
  }
  if (!(refused && isCurrent(refused))) complain("");
  markOutdated();
}

async function summarize(from) {
  complain("");
  waitFor(from);
  const { signal } = running.controller;
  try {
    if (!options().model) setModels(await listModels()); // The first try failed, or is still under way.
    const asked = options();
    const isChosen = chosen && isCurrent(chosen.from) && !isSteered(asked);
    const answer = await view(from, isChosen ? { ...asked, overview: chosen.overview } : asked, signal);
    if (signal.aborted) return;
    shown = { from, asked, answer };
    waitFor(null);
    show(shown);
  } catch (error) {
    if (signal.aborted) return;
    // The summary of another document would look like the answer.
    if (shown && !isCurrent(shown.from)) {
      shown = null;
      clearResult();
    }
    waitFor(null);
    report(error, from);
  }
}

// An overview tells of the whole document.
const isSteered = (asked) => "focus" in asked || "topic" in asked;

function show({ from, asked, answer }) {
  // It summarizes what the form holds by now, which may be another document.
  function steer(topic) {
    chooseTopic(asked.model, topic);
    markOutdated();
    form.requestSubmit();
  }

  showResult(answer.page, from.title, canSteer(asked.model) ? steer : null);
  const { sentences, topic, warnings, sections, answered } = answer.row;
  byId("views").hidden = isSteered(asked) || Boolean(byId("result").querySelector(".several"));
  for (const button of views) button.ariaPressed = String(button.dataset.overview === String(Boolean(sections)));
  if (sections) return announce("Made an overview.", ...warnings);
  if (answered === false) return announce("Found no answer.", ...warnings);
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

for (const type of ["input", "change"]) form.addEventListener(type, onFormChange);

byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

byId("sample").addEventListener("click", () => {
  useSample();
  form.requestSubmit();
});

for (const button of views) {
  button.addEventListener("click", () => {
    chosen = { from: source() ?? shown.from, overview: button.dataset.overview === "true" };
    form.requestSubmit();
  });
}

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
