// The favourites, and the hearts that keep and drop them. A figure is known by its mark, which ends its file's name.

import { get, send } from "./api.js";
import { iconButton } from "./dom.js";

export let favourites = [];

const markOf = (name) => name.match(/(\w*)\.\w+$/)?.[1];
export const pathOf = (name) => `favourites/${encodeURIComponent(name)}`;
const kept = (mark) => favourites.find(({ name }) => markOf(name) === mark);

export async function loadFavourites() {
  ({ favourites } = await get("favourites"));
  for (const control of document.querySelectorAll("button.heart")) control.ariaPressed = Boolean(kept(control.dataset.mark));
  dispatchEvent(new Event("favourites"));
}

export async function drop(name) {
  await send("DELETE", pathOf(name));
  await loadFavourites();
}

export function heart(label, mark, wish) {
  const control = iconButton("heart", `Keep ${label}`, async () => {
    if (kept(mark)) return drop(kept(mark).name);
    await send("POST", "favourites", wish);
    await loadFavourites();
  });
  control.dataset.mark = mark;
  control.ariaPressed = Boolean(kept(mark));
  return control;
}
