// Keeping the site's files on the device, and changing to a newer build only between matches.
//
// Each build has a cache of its own, and the service worker answers from the oldest. So a newer one
// can be fetched at any time, and takes effect when the page deletes the others.

const SITE = new URL("..", import.meta.url);
const PREFIX = `tilesight ${SITE.pathname} `;
const PLAYING = "tilesight.playing";
const WHOLE = "whole"; // an entry that is added when all of a build's files are there

const builds = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));
const fromHost = (path) => fetch(path, { cache: "no-cache", headers: { "tilesight-download": 1 } });
const isWhole = async (cacheName) => Boolean(await caches.match(WHOLE, { cacheName }));

export function notePlaying(isPlaying) {
  localStorage.setItem(PLAYING, isPlaying);
  // Or a browser that is short of space may clear the games. Some ask the user, so not before now.
  if (isPlaying) navigator.storage?.persist?.();
}

// Resolves once the score pad's files are there. `everything` resolves when vision's are too.
// Where files can't be kept, as on a full device, the app runs from the network.
export async function keepOffline() {
  const attempt = (work) => work.catch((why) => console.warn("Not kept for offline use:", why));
  await attempt(prepare());
  const everything = attempt(store(BUILD, () => true));
  attempt(everything.then(fetchNewer));
  return { everything };
}

async function prepare() {
  const { serviceWorker } = navigator;
  const [oldest, ...newer] = await builds();
  const newest = newer.at(-1);
  const isFree = localStorage.getItem(PLAYING) !== "true" && !(await isOpenElsewhere());
  // An older build that is not whole can never be completed, so it goes at once.
  const isBroken = oldest && !(await isWhole(oldest));
  const hasUpdate = newest && (await isWhole(newest));
  if (hasUpdate ? isFree || isBroken : isBroken && oldest !== PREFIX + BUILD.id) {
    for (const name of [oldest, ...newer.slice(0, -1)]) await caches.delete(name);
    location.reload();
    await new Promise(() => {});
  }
  if (serviceWorker.controller && (await isWhole(PREFIX + BUILD.id))) return;
  const isFirst = !(await serviceWorker.getRegistration(SITE))?.active;
  const claimed = new Promise((done) => serviceWorker.addEventListener("controllerchange", done));
  await serviceWorker.register("service-worker.js");
  await store(BUILD, (file) => !file.isVision, showProgress);
  if (isFirst && !serviceWorker.controller) await claimed;
}

async function isOpenElsewhere() {
  const { held } = await navigator.locks.query();
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  return !isReload && held.some(({ name }) => name === "/tilesight-games");
}

function showProgress(share) {
  showCover(WORDS.firstVisit);
  document.querySelector("#cover progress").value = share;
}

async function fetchNewer() {
  const latest = await (await fromHost("build.json")).json();
  const [oldest, ...newer] = await builds();
  for (const name of newer) if (name !== PREFIX + latest.id) await caches.delete(name);
  if (oldest !== PREFIX + latest.id) await store(latest, () => true);
}

async function store(build, isWanted, onProgress = () => {}) {
  if (await isWhole(PREFIX + build.id)) return;
  const cache = await caches.open(PREFIX + build.id);
  const files = build.files.filter(isWanted);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let arrived = 0;
  const count = (bytes) => onProgress((arrived += bytes) / total);
  await Promise.all(
    files.map(async (file) => {
      if (await cache.match(file.path)) return count(file.size);
      await cache.put(file.path, (await unchanged(file)) || (await download(file, build, count)));
    }),
  );
  if (files.length === build.files.length) await cache.put(WHOLE, new Response());
}

async function unchanged({ path, hash }) {
  const [cacheName] = await builds();
  const kept = await caches.match(path, { cacheName });
  return hash && kept?.headers.get("etag") === hash && kept;
}

// A host that is being updated, or a hotel's login page, may answer with something else.
async function download({ path, hash, type }, build, count) {
  const reader = (await fromHost(path)).body.getReader();
  const parts = [];
  for (let part; (part = (await reader.read()).value); count(part.length)) parts.push(part);
  const content = await new Blob(parts).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  // The page lists the hashes, so it has none of its own.
  const isRight = hash
    ? btoa(String.fromCharCode(...digest)) === hash
    : new TextDecoder().decode(content).includes(build.id);
  if (!isRight) throw new Error(`${path} is not of this build`);
  return new Response(content, { headers: { "content-type": type, etag: hash } });
}
