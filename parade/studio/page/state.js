// What the steps share: facts from the studio, and the page's memory, which is kept in the work folder.

import { get, request, url } from "./api.js";
import { element, latest } from "./dom.js";

export const studio = {};
export const character = {};
export const memory = {};

export const refresh = async () => Object.assign(character, await get(""));

/** The memory as the work folder has it. */
const saved = {};
const unsaved = () => Object.entries(memory).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(saved[key]));

export async function recall() {
  Object.assign(saved, { sketch: [] }, await get("page"));
  Object.assign(memory, structuredClone(saved));
}

let isSaved = true;
export const remember = latest(async () => {
  isSaved = false;
  const body = JSON.stringify(Object.fromEntries(unsaved()));
  await request(url("page"), { method: "PATCH", headers: { "Content-Type": "application/json" }, body });
  Object.assign(saved, JSON.parse(body));
  isSaved = true;
});

addEventListener("beforeunload", (event) => isSaved || event.preventDefault());

/** Gives a form its remembered values, and calls `changed` with each control that changes. */
export function keepForm(form, changed = () => {}) {
  for (const [name, value] of Object.entries(memory[form.id] ?? {})) {
    const control = form.elements[name];
    if (control?.type === "checkbox") control.checked = true;
    else if (control) control.value = value;
  }
  const showValues = [...form.querySelectorAll(".slider input")].map((slider) => {
    const value = element("span", { className: "value", ariaHidden: "true" });
    slider.after(value);
    return () => (value.textContent = slider.value);
  });
  const show = () => showValues.forEach((showValue) => showValue());
  function commit(control) {
    show();
    changed(control);
    memory[form.id] = valuesOf(form);
    remember();
  }
  show();
  // Sliders and colours are followed as they move; typed values only once they are whole.
  const isLive = (control) => ["range", "color"].includes(control.type);
  form.oninput = ({ target }) => isLive(target) && commit(target);
  form.onchange = ({ target }) => isLive(target) || commit(target);
  form.onsubmit = (event) => event.preventDefault();
  form.onreset = () => void setTimeout(commit, 0, form);
  form.elements.shuffle?.addEventListener("click", () => {
    form.elements.seed.value = Number(form.elements.seed.value) + 1;
    commit(form.elements.seed);
  });
}

export const valuesOf = (form) => Object.fromEntries(new FormData(form));
