// From marks to pixels. A mark is {tool, colour, width, points}, in units of which the longer side has SIDE.

import { element } from "./dom.js";

export const SIDE = 1024;
/** A fill spreads over colours within this many levels of the one that was pressed. */
const TOLERANCE = 40;

export function sheet({ width, height }, ...pictures) {
  const canvas = element("canvas", { width, height });
  for (const picture of pictures) canvas.getContext("2d").drawImage(picture, 0, 0);
  return canvas;
}

export function whitePaper() {
  const canvas = sheet({ width: SIDE, height: SIDE });
  Object.assign(canvas.getContext("2d"), { fillStyle: "#fff" }).fillRect(0, 0, SIDE, SIDE);
  return canvas;
}

/** A clear layer with the marks on it. `under` is opaque; `start` is on the layer to begin with. */
export function layerOf({ under, start, marks }) {
  const layer = start ? sheet(under, start) : sheet(under);
  for (const mark of marks) apply(mark, layer, under);
  return layer;
}

export const flatten = (page) => sheet(page.under, page.under, layerOf(page));

export const encoded = (canvas) => new Promise((resolve) => canvas.toBlob(resolve));

export function apply({ tool, colour, width, points }, layer, under) {
  const scale = Math.max(layer.width, layer.height) / SIDE;
  const scaled = points.map((point) => point.map((value) => value * scale));
  if (tool === "fill") return fill(scaled[0], colour, layer, under);
  const context = Object.assign(layer.getContext("2d"), {
    globalCompositeOperation: tool === "eraser" ? "destination-out" : "source-over",
    strokeStyle: colour,
    lineWidth: width * scale,
    lineCap: "round",
    lineJoin: "round",
  });
  context.beginPath();
  context.moveTo(...scaled[0]);
  // Curves through the midpoints take the corners out of a mouse's coarse samples.
  for (let i = 1; i < scaled.length - 1; i++) {
    const [[x, y], [nextX, nextY]] = [scaled[i], scaled[i + 1]];
    context.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
  }
  // The nudge makes a tap a dot.
  context.lineTo(scaled.at(-1)[0] + 0.01, scaled.at(-1)[1]);
  context.stroke();
}

/** Flat colour up to the lines around a point, and beneath their soft edges. */
function fill([x, y], colour, layer, under) {
  const { width, height } = layer;
  const seen = sheet(under, under, layer).getContext("2d").getImageData(0, 0, width, height).data;
  const context = layer.getContext("2d");
  const image = context.getImageData(0, 0, width, height);
  const seed = Math.min(Math.floor(y), height - 1) * width + Math.min(Math.floor(x), width - 1);
  const rgb = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const light = (at) => seen[4 * at] + seen[4 * at + 1] + seen[4 * at + 2] + 1;
  const gap = (at, channel) => Math.abs(seen[4 * at + channel] - seen[4 * seed + channel]);
  const isAlike = (at) => Math.max(gap(at, 0), gap(at, 1), gap(at, 2)) <= TOLERANCE;

  const reached = new Uint8Array(width * height);
  const waiting = [];
  function reach(at) {
    if (reached[at] !== 0) return;
    reached[at] = 1;
    const shade = Math.min(1, light(at) / light(seed));
    for (let channel = 0; channel < 3; channel++) image.data[4 * at + channel] = rgb[channel] * shade;
    image.data[4 * at + 3] = 255;
    if (isAlike(at)) waiting.push(at);
  }
  for (reach(seed); waiting.length; ) {
    const at = waiting.pop();
    if (at % width > 0) reach(at - 1);
    if (at % width < width - 1) reach(at + 1);
    reach(at - width);
    reach(at + width);
  }
  context.putImageData(image, 0, 0);
}
