// Requests to the studio. A failure is thrown with its cause, which main.js shows.

import { element } from "./dom.js";

export const characterName = new URLSearchParams(location.search).get("character");

const parameters = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value != null));

/** A path with no leading slash belongs to the character. */
export function url(path, query = {}, name = characterName) {
  const base = path.startsWith("/") ? "/api" : `/api/characters/${encodeURIComponent(name)}/`;
  return `${base}${path}?${parameters(query)}`;
}

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The studio is not answering. Start it again with “parade studio”; this page can stay open.");
  });
  if (response.ok) return response;
  throw new Error((await response.json().catch(() => ({ error: response.statusText }))).error);
}

export const get = async (path, query) => (await request(url(path, query))).json();

export async function send(method, path, values = {}) {
  const body = values instanceof FormData ? values : parameters(values);
  return (await request(url(path), { method, body })).json();
}

/** A decoded image. Unlike a plain `src`, this gives the cause of a failure. */
export async function picture(path, query) {
  const response = await request(url(path, query));
  const image = element("img", { src: URL.createObjectURL(await response.blob()), alt: "" });
  image.dataset.mark = response.headers.get("Figure-Mark") ?? "";
  await image.decode();
  return image;
}

export const release = (image) => URL.revokeObjectURL(image?.src);

export async function download(path, query, method = "GET") {
  const response = await request(url(path, query), { method });
  const header = response.headers.get("Content-Disposition");
  const [, encoded] = header.match(/filename\*=UTF-8''(.+)/) ?? [];
  const name = encoded ? decodeURIComponent(encoded) : header.match(/filename="?([^"]+)/)[1];
  const link = element("a", { href: URL.createObjectURL(await response.blob()), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
