// Step 2: a sheet of variations that follows the sliders.

import { download, get } from "./api.js";
import { $, busy, element, iconButton, latest, tile } from "./dom.js";
import { character, keepForm, valuesOf } from "./state.js";

const SIZE = 360;

/** The sliders, as the settings of `parade vary`. */
export function shape() {
  const { learned, seed, ...words } = valuesOf($("#shape"));
  const moved = Object.entries(words).filter(([, strength]) => Number(strength));
  const expression = moved.map((pair) => pair.join(":")).join();
  return { seed, expression, learned: character.drawings.length > 1 ? learned : null };
}

export function setUp() {
  keepForm($("#shape"), show);
}

export const show = latest(async () => {
  const sheet = $("#variations");
  // Novelty is measured against how the drawings differ.
  $("#shape").elements.learned.disabled = character.drawings.length < 2;
  const { pictures } = await busy(sheet, () => get("variations", { ...shape(), size: SIZE }));
  if (!sheet.children.length) sheet.append(...pictures.map((_, number) => variation(number)));
  sheet.querySelectorAll("img").forEach((image, number) => (image.src = pictures[number]));
});

function variation(number) {
  const save = iconButton("save", `Download variation ${number + 1}`, () => download(`variations/${number}`, shape()));
  return tile(element("img", { alt: `Variation ${number + 1}` }), save);
}
