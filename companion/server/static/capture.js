// Sends the back camera's frames to the laptop, one at a time, so that none is ever stale.

const LONG_SIDE = 1920; // pixels
const JPEG_QUALITY = 0.8;
const FRAME_GAP = 110; // milliseconds, as are the next two
const RETRY_GAP = 1000;
const TIMEOUT = 8000;
const PHOTO_TRIES = 5;

const words = JSON.parse(document.body.dataset.words); // in this browser's language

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
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT);
  try {
    const address = `frame?phone=${phone}&photo=${photo}`;
    const response = await fetch(address, { method: "POST", body: jpeg, signal: giveUp.signal });
    if (response.ok) return [await response.json(), 0];
    if (response.status === 429) return [null, FRAME_GAP];
    const isJson = response.headers.get("content-type")?.includes("json");
    say(isJson ? (await response.json()).detail : await response.text());
  } catch {
    say(`${words.unreachable} ${words.again}`);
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
      const why = words[error.name] ?? words.noVideo;
      if (!worked || error.name === "NotAllowedError") return offerPhotos(why);
      say(`${why} ${words.again}`);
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
  if (answer) say(answer.status, answer.advice);
  return Math.max(wait, FRAME_GAP - (performance.now() - start));
}

function offerPhotos(why) {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  say(`${why} ${words.photosInstead}`);
  part("photos").hidden = false;
}

async function sendPhoto() {
  const [file] = part("photo").files;
  if (!file) return;
  say(words.sending);
  const picture = await createImageBitmap(file).catch(() => null);
  part("photo").value = "";
  if (!picture) return say(words.noPicture);
  const jpeg = await jpegOf(picture, picture.width, picture.height);
  picture.close();
  for (let tries = 0; tries < PHOTO_TRIES; tries++) {
    const [answer, wait] = await send(jpeg, true);
    if (answer) return say(words.sent);
    await pause(wait);
  }
  say(words.notSent, [part("status").textContent]);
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
