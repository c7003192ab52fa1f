// Answers from the oldest build that is kept. static/offline.js fills and deletes the caches.

const SITE = new URL(registration.scope);
const PREFIX = `tilesight ${SITE.pathname} `;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

async function answer(request) {
  const cacheName = (await caches.keys()).find((name) => name.startsWith(PREFIX));
  const file = new URL(request.url).pathname === SITE.pathname ? "index.html" : request;
  const kept = cacheName && (await caches.match(file, { cacheName, ignoreSearch: true }));
  if (!kept) return fetch(request);
  return request.headers.has("range") ? inRange(kept, request.headers.get("range")) : kept;
}

// Safari plays a chime only from a server that sends parts of it.
async function inRange(whole, wanted) {
  const content = await whole.blob();
  const [, first, last] = /(\d+)-(\d*)/.exec(wanted);
  const part = content.slice(first, last ? +last + 1 : undefined, content.type);
  const range = `bytes ${first}-${+first + part.size - 1}/${content.size}`;
  return new Response(part, { status: 206, headers: { "content-range": range } });
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const isDownload = request.headers.has("tilesight-download");
  if (request.url.startsWith(SITE.href) && !isDownload) event.respondWith(answer(request));
});
