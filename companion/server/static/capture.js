// Sends the back camera's frames to the laptop, one at a time, so that none is ever stale.

const LONG_SIDE = 1920; // pixels
const JPEG_QUALITY = 0.8;
const FRAME_GAP = 110; // milliseconds, as are the next two
const RETRY_GAP = 1000;
const PATIENCE = 8000;
const PHOTO_TRIES = 5;

const REFUSALS = {
  NotAllowedError: "Live video was not allowed. Allow the camera in the browser's site settings.",
  NotFoundError: "No camera was found for live video.",
  NotReadableError: "Another app is using the camera.",
};

const part = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const video = part("video");
const canvas = document.createElement("canvas");
const phone = Math.random().toString(36).slice(2);

function say(status, advice = []) {
  // Screen readers speak a status again whenever it is set.
  for (const [id, text] of [["status", status], ["advice", advice.join(" ")]]) {
    if (part(id).textContent !== text) part(id).textContent = text;
  }
}

function jpegOf(source, width, height) {
  const scale = Math.min(1, LONG_SIDE / Math.max(width, height));
  canvas.width = Math.round(width * scale);
  canvas.height = Math.round(height * scale);
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
}

// Resolves to the laptop's answer, or to null and the time to wait once the trouble is on screen.
async function send(jpeg, photo) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE);
  try {
    const address = `frame?phone=${phone}&photo=${photo}`;
    const response = await fetch(address, { method: "POST", body: jpeg, signal: giveUp.signal });
    if (response.ok) return [await response.json(), 0];
    if (response.status === 429) return [null, FRAME_GAP];
    const isJson = response.headers.get("content-type")?.includes("json");
    say(isJson ? (await response.json()).detail : await response.text());
  } catch {
    say("The laptop can't be reached. Trying again...");
  } finally {
    clearTimeout(timer);
  }
  return [null, RETRY_GAP];
}

async function openCamera() {
  // Wishes, not demands: a demand that the camera can't meet gives no picture at all.
  const size = { width: { ideal: 1920 }, height: { ideal: 1080 } };
  const open = (lens) => navigator.mediaDevices.getUserMedia({ video: { ...size, ...lens } });
  video.srcObject = await open({ facingMode: { ideal: "environment" } });
  // Android may choose its wide lens, in which tiles are small and bent. The usual one is its 0.
  const [track] = video.srcObject.getVideoTracks();
  const lenses = await navigator.mediaDevices.enumerateDevices();
  const usual = lenses.find(({ label }) => /^camera2? 0, facing back/.test(label));
  if (usual && usual.label !== track.label) {
    track.stop();
    video.srcObject = await open({ deviceId: { exact: usual.deviceId } });
  }
  await video.play();
}

async function stream() {
  part("photos").hidden = true;
  for (let worked = false; ; worked = true) {
    try {
      if (!video.srcObject?.active && !document.hidden) await openCamera();
    } catch (error) {
      const why = REFUSALS[error.name] ?? "This browser gives no live video.";
      if (!worked || error.name === "NotAllowedError") return offerPhotos(why);
      say(`${why} Trying again...`);
    }
    await pause(await sendFrame());
  }
}

// Resolves to the time to wait before the next.
async function sendFrame() {
  const start = performance.now();
  const track = video.srcObject?.getVideoTracks()[0];
  // A hidden page's video stops on its last frame, which would pass for a still table.
  if (document.hidden || !track || track.muted || track.readyState !== "live") return RETRY_GAP;
  if (video.paused) video.play().catch(() => {});
  if (video.paused || !video.videoWidth) return FRAME_GAP;
  const [answer, wait] = await send(await jpegOf(video, video.videoWidth, video.videoHeight), false);
  if (answer) say(answer.moving ? "Watching a move..." : tilesInWords(answer.tiles), answer.advice);
  return Math.max(wait, FRAME_GAP - (performance.now() - start));
}

function tilesInWords(count) {
  return `Watching the table: ${count || "no"} ${count === 1 ? "tile" : "tiles"}.`;
}

function offerPhotos(why) {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  say(`${why} You can take a photo after each turn instead.`);
  part("photos").hidden = false;
}

async function sendPhoto() {
  const [file] = part("photo").files;
  if (!file) return;
  say("Sending the photo...");
  const picture = await createImageBitmap(file).catch(() => null);
  part("photo").value = "";
  if (!picture) return say("That file is not a picture that this browser can open.");
  const jpeg = await jpegOf(picture, picture.width, picture.height);
  picture.close();
  for (let tries = 0; tries < PHOTO_TRIES; tries++) {
    const [answer, wait] = await send(jpeg, true);
    if (answer) return say("The photo is on the main screen. Take another after the next turn.");
    await pause(wait);
  }
  say("The photo was not sent. Take it again.", [part("status").textContent]);
}

// The lock ends whenever the page is hidden, and Safari may grant it only after a touch.
async function stayAwake() {
  if (document.hidden) return;
  const lock = await navigator.wakeLock?.request("screen").catch(() => null);
  part("awake").hidden = Boolean(lock);
}

document.addEventListener("visibilitychange", stayAwake);
document.addEventListener("click", stayAwake);
part("take").addEventListener("click", () => part("photo").click());
part("photo").addEventListener("change", sendPhoto);
part("retry").addEventListener("click", stream);
stayAwake();
stream();
