// The first screen: go on with a character, or start one.

import { send, url } from "./api.js";
import { $, button, element, pressed } from "./dom.js";
import { studio, valuesOf } from "./state.js";
import { intake } from "./uploads.js";

const addressOf = (name) => `/?${new URLSearchParams({ character: name })}`;

async function create(values) {
  location.assign(addressOf((await send("POST", "/characters", values)).name));
}

function own({ name, drawings: [first] }) {
  const src = first ? url(`drawings/${encodeURIComponent(first)}`, {}, name) : "/page/mark.svg";
  return element("li", {}, element("a", { href: addressOf(name) }, element("img", { src, alt: "" }), name));
}

function bundled(name) {
  const choice = button(name, () => create({ bundled: name }));
  choice.prepend(element("img", { src: url(`/bundled/${name}`), alt: "" }));
  return element("li", {}, choice);
}

export function show() {
  $("#own").hidden = !studio.characters.length;
  $("#own ul").append(...studio.characters.map(own));
  $("#bundled ul").append(...studio.bundled.map(bundled));
  $("#where").textContent = studio.folder;
  $("#blank").onsubmit = pressed(() => create(valuesOf($("#blank"))));
  intake($("#home"), create);
  $("#home").hidden = false;
}
