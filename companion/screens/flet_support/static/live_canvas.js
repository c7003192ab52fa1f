// Paints the camera's pictures wherever live_canvas.py has left a place for them.

const liveCanvases = document.getElementsByClassName("live");
let latestPicture = null;
let isFetchingPictures = false;

function paint(canvas) {
  const { width, height } = latestPicture;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(latestPicture, 0, 0);
}

// A picture's pixels are freed at once: a garbage collector lets hundreds of them pile up.
function keepPicture(picture) {
  latestPicture?.close();
  latestPicture = picture;
}

// The next is asked for when the last is painted, so a slow device skips pictures and never lags.
async function fetchPictures() {
  isFetchingPictures = true;
  for (let shown = ""; liveCanvases.length; await inSight()) {
    const answer = await attempt(`live-picture?shown=${encodeURIComponent(shown)}`);
    if (answer?.status === 200) {
      shown = answer.headers.get("etag");
      keepPicture(await createImageBitmap(answer.body).catch(() => null));
      if (latestPicture) [...liveCanvases].forEach(paint);
    } else if (answer?.status !== 204) {
      await pause(RETRY_GAP);
    }
  }
  keepPicture(null);
  isFetchingPictures = false;
}

function swapInCanvases() {
  for (const placeholder of document.querySelectorAll('iframe[src="about:blank#live"]')) {
    const canvas = Object.assign(document.createElement("canvas"), { className: "live" });
    placeholder.replaceWith(canvas);
    if (latestPicture) paint(canvas);
    if (!isFetchingPictures) fetchPictures();
  }
}

addEventListener("flutter-first-frame", () => {
  const pane = document.querySelector("flt-glass-pane");
  new MutationObserver(swapInCanvases).observe(pane, { childList: true });
  swapInCanvases();
});
