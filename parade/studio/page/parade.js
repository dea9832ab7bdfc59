// Step 5: the endless parade. Figures are drawn one at a time, for as long as its end is in sight.

import { download, picture, release, url } from "./api.js";
import { $, element, iconButton, latest, tile } from "./dom.js";
import { drop, favourites, heart, loadFavourites, pathOf } from "./favourites.js";
import { character, keepForm, valuesOf } from "./state.js";
import { shape } from "./vary.js";

const SIZE = 480;
const BATCH = 12;

/** A line is {wishOf(number), label, items}. `line` is on show: the parade itself, or one figure's relatives. */
let parade, line;
let edition;
let owed = 0;

export function setUp() {
  keepForm($("#crowd"), restart);
  new IntersectionObserver(march, { root: $("#parade .table"), rootMargin: "300px" }).observe($("#further"));
  $("#further").onclick = () => {
    owed = BATCH;
    return march();
  };
  $("#like button").onclick = () => {
    present(parade);
    parade.left?.focus();
  };
  addEventListener("favourites", () => $("#favourites").replaceChildren(...favourites.map(favourite)));
}

export function show() {
  restart();
  return loadFavourites();
}

function restart() {
  const { shaped, ...crowd } = valuesOf($("#crowd"));
  const settings = { ...(shaped ? shape() : {}), ...crowd };
  const wanted = JSON.stringify([character.model, settings]);
  if (edition === wanted) return march();
  edition = wanted;
  parade?.items.forEach((item) => release($("img", item)));
  parade = { wishOf: (first) => ({ ...settings, first }), label: "character", items: [] };
  present(parade);
}

function present(next) {
  line = next;
  owed = 0;
  $("#like").hidden = line === parade;
  $("#marchers").replaceChildren(...line.items);
  $("#parade .table").scrollTop = 0;
  march();
}

function moreLike(wish, src) {
  if (line === parade) parade.left = document.activeElement;
  // Take 0 is the figure itself; a relative's relatives are further takes of the same figure.
  const first = 1 + (1000 * (wish.take ?? 0)) % 2 ** 39;
  $("#like img").src = src;
  present({ wishOf: (number) => ({ ...wish, take: first + number }), label: "relative", items: [] });
  $("#like button").focus();
}

const isEndInSight = () => $("#further").getBoundingClientRect().top < innerHeight + 300;

const march = latest(async () => {
  while (line && $("#further").checkVisibility() && (owed-- > 0 || isEndInSight())) {
    const { wishOf, label, items } = line;
    const number = items.length;
    const place = $("#marchers").appendChild(element("li", { ariaBusy: "true" }));
    items.push(place);
    const wish = wishOf(number);
    // One that cannot be drawn says why in its place, and the rest go on.
    const made = await picture("figure", { ...wish, size: SIZE }).then(
      (image) => marcher(image, wish, `${label} ${number + 1}`),
      (error) => element("li", {}, element("p", {}, error.message)),
    );
    place.replaceWith((items[number] = made));
  }
});

function marcher(image, wish, label) {
  image.alt = label;
  return tile(
    image,
    heart(label, image.dataset.mark, wish),
    iconButton("more", `More like ${label}`, () => moreLike(wish, image.src)),
    iconButton("save", `Download ${label}`, () => download("figure", { ...wish, format: "png" })),
  );
}

function favourite({ name, wish }, index) {
  const label = `favourite ${index + 1}`;
  const src = url(pathOf(name));
  return tile(
    element("img", { src, alt: label }),
    iconButton("clear", `Remove ${label}`, () => drop(name)),
    ...(wish ? [iconButton("more", `More like ${label}`, () => moreLike(wish, src))] : []),
    iconButton("save", `Download ${label}`, () => download(pathOf(name), { format: "png" })),
  );
}
