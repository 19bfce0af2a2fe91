// Copying and downloading a summary.

import { byId, element } from "./dom.js";

const FORMATS = {
  txt: ["text/plain", (answer) => answer.text],
  json: ["application/json", (answer) => `${JSON.stringify(answer.row)}\n`],
  html: ["text/html", (answer) => answer.page],
};

/** Whether it worked. */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP, only a loopback address is given navigator.clipboard.
    const focused = document.activeElement;
    const holder = element("textarea", { className: "unseen", value: text, readOnly: true });
    byId("actions").append(holder);
    holder.select();
    const copied = document.execCommand("copy");
    holder.remove();
    focused.focus();
    return copied;
  }
}

export function download(source, answer, format) {
  const [type, content] = FORMATS[format];
  const stem = source.files?.length === 1 ? `${source.files[0].label.replace(/\.[^.]*$/, "")}.` : "";
  const href = URL.createObjectURL(new Blob([content(answer)], { type: `${type};charset=utf-8` }));
  element("a", { href, download: `${stem}summary.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // Some browsers read it only after they have asked where to save.
}
