// Fetches the camera's pictures from the server, and paints them on the live canvases.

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

addEventListener("live-canvas", ({ detail: canvas }) => {
  if (latestPicture) paint(canvas);
  if (!isFetchingPictures) fetchPictures();
});
