// Cropping a map's image on the server is slow, so the players' old map stays until it is ready.
import { morphNode } from "./morph.js";

const RETRY_MS = 1000;
const MAX_ATTEMPTS = 10;
let latestMap;

const getImageUrls = (map) => [...map.querySelectorAll("image")].map((image) => image.getAttribute("href"));

async function preloadImage(src, map) {
  for (let attempt = 0; attempt < MAX_ATTEMPTS && map === latestMap; attempt++) {
    try {
      return await Object.assign(new Image(), { src }).decode();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Return `source`. If its map has new images, it gets the present map until they have loaded. */
export function deferMap(source) {
  const map = source?.id === "map" ? source : source?.querySelector("#map");
  const oldMap = document.getElementById("map");
  latestMap = map ?? latestMap;
  const urls = map && oldMap ? getImageUrls(map).filter((url) => !getImageUrls(oldMap).includes(url)) : [];
  if (!urls.length) return source;
  Promise.all(urls.map((url) => preloadImage(url, map))).then(() => {
    if (map === latestMap && oldMap.isConnected) morphNode(oldMap, map);
  });
  const copy = oldMap.cloneNode(true);
  map.replaceWith(copy);
  return map === source ? copy : source;
}
