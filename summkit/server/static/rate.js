// The rating page. A button shows as pressed only once the server has saved its answer.

import { byId, element } from "./dom.js";
import { Locked, Problem, send, useToken } from "./requests.js";

const questions = [...document.querySelectorAll(".question")];
let rater = "";
let view = null; // What the server sent for the document on the page, with the choices saved since.
let current = null; // The question that a key answers.
let saving = Promise.resolve(true); // Whether every answer since the last complaint was saved.
let turning = false;

const post = (path, body) => send(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
const unanswered = () => questions.find((question) => !view.choices?.[question.id]);

function complain(words) {
  byId("problem").replaceChildren(...(words ? [element("p", { className: "error" }, words)] : []));
}

function report(error, opening = "") {
  if (error instanceof Locked) {
    show(null);
    byId("lock").hidden = false;
    byId("token").focus();
  }
  complain(opening + (error instanceof Problem ? error.message || "This server asks for its token." : `The page failed: ${error}`));
}

function show(next) {
  view = next;
  byId("start").hidden = Boolean(view);
  byId("who").hidden = byId("steps").hidden = byId("progress").hidden = !view;
  byId("task").hidden = !view?.summaries;
  byId("finished").hidden = !view || Boolean(view.summaries);
  byId("name").textContent = rater;
  byId("text").textContent = view?.document ?? "";
  for (const place of [0, 1]) byId(`summary-${place + 1}`).textContent = view?.summaries?.[place] ?? "";
  byId("document").scrollTop = 0;
  scrollTo(0, 0);
  if (!view) return;
  mark();
  pick(unanswered());
}

function mark() {
  for (const question of questions) {
    for (const button of question.querySelectorAll("button")) button.ariaPressed = String(view.choices?.[question.id] === button.value);
  }
  byId("progress").textContent = `${view.summaries ? `Document ${view.number} of ${view.count} · ` : ""}${view.finished} done`;
  byId("back").disabled = view.number === 1;
  byId("next").hidden = byId("keys").hidden = !view.summaries;
  byId("next").textContent = unanswered() ? "Skip" : "Next";
  byId("next").classList.toggle("primary", !unanswered());
}

/** Make keys answer this question. With none, Enter goes on, and a stray key changes nothing. */
function pick(question) {
  current = view.summaries ? question : null;
  for (const each of questions) each.classList.toggle("current", each === current);
  (current ?? byId("next")).focus({ preventScroll: true });
}

function answer(question, choice) {
  if (turning || !question) return;
  pick(questions.slice(questions.indexOf(question) + 1).find((later) => !view.choices[later.id]));
  const [asked, body] = [view, { rater, number: view.number, seen: view.seen, criterion: question.id, choice }];
  // One at a time, so that a correction can't overtake the answer that it corrects.
  saving = saving.then(async (allSaved) => {
    try {
      if (!allSaved) return false;
      await post("answer", body);
      if (view !== asked) return true;
      const wasOpen = unanswered();
      view.choices[question.id] = choice;
      if (wasOpen && !unanswered()) view.finished += 1;
      complain("");
      mark();
      return true;
    } catch (error) {
      if (view === asked) pick(question);
      report(error, "That answer is not saved. ");
      saving = Promise.resolve(true); // What waits behind this answer is dropped, and a new try starts afresh.
      return false;
    }
  });
}

/** Show the document of that number. For any other, the server picks the first that is not finished. */
async function turnTo(number) {
  if (turning) return;
  turning = true;
  try {
    if (!(await saving)) return;
    show(await post("view", { rater, number }));
    sessionStorage.setItem("rater", rater);
    complain("");
  } catch (error) {
    report(error);
  } finally {
    turning = false;
  }
}

const back = () => view.number > 1 && turnTo(view.number - 1);
const next = () => turnTo(view.number + 1);

const move = (step) => pick(questions[Math.max((current ? questions.indexOf(current) : questions.length) + step, 0)]);

const KEYS = {
  1: () => answer(current, "1"),
  2: () => answer(current, "2"),
  t: () => answer(current, "tie"),
  arrowup: () => move(-1),
  arrowdown: () => move(1),
  arrowleft: back,
  arrowright: next,
};

addEventListener("keydown", (event) => {
  // On some layouts, the keys of 1, 2 and T give other characters.
  const act = KEYS[event.key.toLowerCase()] ?? KEYS[{ Digit1: 1, Digit2: 2, KeyT: /[a-z]/i.test(event.key) ? "" : "t" }[event.code]];
  const scrolls = event.target === byId("document") && /Up|Down/.test(event.key);
  if (!view || !act || scrolls || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.repeat) return;
  act();
  if (!turning) current?.scrollIntoView({ block: "nearest" });
});
for (const question of questions) {
  for (const button of question.querySelectorAll("button")) button.onclick = () => answer(question, button.value);
}
byId("back").onclick = back;
byId("next").onclick = next;
byId("leave").onclick = () => {
  sessionStorage.removeItem("rater");
  show(null);
  byId("rater").value = "";
  byId("rater").focus();
};
byId("start").onsubmit = (event) => {
  event.preventDefault();
  rater = byId("rater").value.trim();
  try {
    useToken(byId("token").value.trim());
    if (rater) turnTo(0);
    else complain("Type your name.");
  } catch (error) {
    report(error);
  }
};

byId("rater").value = sessionStorage.getItem("rater") ?? "";
if (byId("rater").value) byId("start").requestSubmit();
