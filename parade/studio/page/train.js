// Step 3: training, which goes on in the studio whether or not this page is open.

import { get, send, url } from "./api.js";
import { $, element, latest, pressed } from "./dom.js";
import { character, keepForm, studio, valuesOf } from "./state.js";

const REPLACE =
  "Train again? The present model is replaced once the new one is done. " +
  "Favourites stay as pictures, but the new model cannot draw more like them.";
const AFRESH = "With other steps or another seed, training starts from the beginning. Start again?";
const ROWS = ["given", "its attempt", "yours"];

let state;
/** The latest status. */
let last;
let timer;

export function setUp() {
  const form = $("#lesson");
  form.elements.steps.value = studio.steps;
  form.elements.seed.value = studio.seed;
  keepForm(form);
  form.onsubmit = pressed(async () => {
    const lesson = valuesOf(form);
    const isAltered = Object.keys(lesson).some((name) => Number(lesson[name]) !== last[name]);
    if (state === "stopped" ? isAltered && !confirm(AFRESH) : character.model && !confirm(REPLACE)) return;
    display(await send("POST", "training", lesson));
    $("#stop").focus();
  });
  $("#stop").onclick = pressed(async () => {
    display(await send("DELETE", "training"));
    $("#start").focus();
  });
  show();
}

export const show = latest(async () => {
  try {
    display(await get("training"));
  } finally {
    watch();
  }
});

function watch() {
  clearTimeout(timer);
  if (state === "running") timer = setTimeout(show, 700);
}

function display(status) {
  last = status;
  if (state === "running" && status.state === "done") dispatchEvent(new Event("trained"));
  state = status.state === "new" && character.model ? "done" : status.state;
  const isRunning = state === "running";
  const percent = `${Math.floor(100 * status.done)}%`;
  const heading = {
    new: "Not trained yet",
    running: status.done ? "Learning…" : "Studying your drawings…",
    stopped: `Stopped at ${percent}`,
    failed: "Training failed",
    done: "Trained",
  }[state];
  if ($("#state").textContent !== heading) $("#state").textContent = heading;
  $("#done").value = state === "done" ? 1 : status.done;
  $("#left").textContent = isRunning ? percent + timeLeft(status.seconds_left) : "";
  $("#ticker").textContent = isRunning ? `Training ${percent}` : state === "failed" ? heading : "";
  $("#start").textContent = state === "stopped" ? "Go on" : character.model || state === "done" ? "Train again" : "Train";
  $("#start").disabled = isRunning;
  $("#stop").disabled = !isRunning;

  const notes = status.notes.map((text) => ["fine", text]);
  if (status.error) notes.push(["problems", status.error]);
  if (status.is_stale) notes.push(["warnings", "The drawings have changed since. To learn them, training starts afresh."]);
  $("#notes").replaceChildren(...notes.map(([className, text]) => element("li", { className }, text)));
  showPreviews(status.previews);
  watch();
}

function timeLeft(seconds) {
  if (seconds === null) return "";
  return seconds < 90 ? ` · about ${5 * Math.ceil(seconds / 5)} seconds left` : ` · about ${Math.round(seconds / 60)} minutes left`;
}

function showPreviews(previews) {
  const list = $("#previews");
  while (list.children.length > previews.length) list.lastChild.remove();
  previews.forEach(({ name, stamp }, index) => {
    const item = list.children[index] ?? list.appendChild(preview());
    const layer = name.replace(/^\d+-|\.png$/g, "");
    const src = url(`training/${encodeURIComponent(name)}`, { stamp });
    $("h3", item).textContent = layer;
    if ($("img", item).getAttribute("src") !== src) Object.assign($("img", item), { src, alt: `Attempts at ${layer}` });
  });
}

function preview() {
  const caption = element("figcaption", {}, ...ROWS.map((row) => element("span", {}, row)));
  return element("li", {}, element("h3"), element("figure", {}, caption, element("img", { className: "sheet" })));
}
