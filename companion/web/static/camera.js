// The device's own camera: frames go to the vision's worker, and the live view is painted here.

const FRAME_GAP = 100; // milliseconds, as on a computer
const BUSY_FRAME_GAP = 250; // while the worker is still at work; hands can be followed at that rate
const MOST_ON_THEIR_WAY = 8; // frames that the worker has not yet taken
const RETRY_GAP = 2000; // milliseconds
const PAINT_GAP = 66; // milliseconds
const LONG_SIDE = 960; // pixels of the live view, for which the marks' lines are meant
const HALO = "rgb(30 30 30)";

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

export class Camera {
  #video = document.querySelector("video");
  #choice = null;
  #isIdle = false;
  #isWorkerReady = false;
  #onTheirWay = 0;
  #marks = { lines: [] };

  constructor(toVision) {
    this.toVision = toVision;
    setInterval(() => this.#paint(), PAINT_GAP);
  }

  // "environment", "user", or nothing to switch it off.
  use(facing) {
    this.#close();
    this.#choice = facing ? { facing } : null;
    if (facing) this.#keepOpen(this.#choice);
  }

  noteIdle() {
    this.#isIdle = this.#isWorkerReady = true;
  }

  noteTaken() {
    this.#onTheirWay--;
  }

  mark(lines, isMirrored, width, height) {
    this.#marks = { lines: JSON.parse(lines), isMirrored, width, height };
  }

  #close() {
    for (const track of this.#video.srcObject?.getTracks() ?? []) track.stop();
    this.#video.srcObject = null;
  }

  // A phone takes the camera away for a call or another app, so it is opened again and again.
  async #keepOpen(choice) {
    const size = { width: { ideal: 1920 }, height: { ideal: 1080 } };
    while (choice === this.#choice) {
      try {
        const video = { ...size, facingMode: choice.facing };
        const stream = await navigator.mediaDevices.getUserMedia({ video });
        const [track] = stream.getVideoTracks();
        if (choice !== this.#choice) return track.stop();
        this.#video.srcObject = stream;
        await this.#sendFrames(track);
      } catch (fault) {
        if (choice !== this.#choice) return;
        this.#close();
        this.toVision(["cameraFailed", fault.name]);
        if (fault.name === "NotAllowedError") await this.#allowed();
      }
      await pause(RETRY_GAP);
    }
  }

  // Asking again at once would pester. The player comes back from the settings, or they change.
  #allowed() {
    return new Promise((changed) => {
      document.addEventListener("visibilitychange", changed, { once: true });
      const asked = navigator.permissions?.query({ name: "camera" });
      asked?.then((permission) => (permission.onchange = changed)).catch(() => {});
    });
  }

  async #sendFrames(track) {
    const video = this.#video;
    for (let sentAt = -Infinity; track.readyState === "live"; await pause(10)) {
      if (video.paused && !document.hidden) await video.play();
      const now = performance.now();
      const hasPicture = video.readyState >= 2 && !video.paused && !track.muted && !document.hidden;
      const hasRoom = this.#isWorkerReady && this.#onTheirWay < MOST_ON_THEIR_WAY;
      if (hasPicture && hasRoom && now - sentAt >= (this.#isIdle ? FRAME_GAP : BUSY_FRAME_GAP)) {
        const frame = await createImageBitmap(video);
        [sentAt, this.#isIdle] = [now, false];
        this.#onTheirWay++;
        this.toVision(["frame", frame, (performance.timeOrigin + now) / 1000], [frame]);
      }
    }
  }

  #paint() {
    const { videoWidth, videoHeight, readyState } = this.#video;
    const { lines, isMirrored, ...marked } = this.#marks;
    const scale = Math.min(1, LONG_SIDE / Math.max(videoWidth, videoHeight));
    const [width, height] = [Math.round(videoWidth * scale), Math.round(videoHeight * scale)];
    for (const canvas of readyState >= 2 ? liveCanvases : []) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const pen = canvas.getContext("2d");
      pen.setTransform(isMirrored ? -1 : 1, 0, 0, 1, isMirrored ? width : 0, 0);
      pen.drawImage(this.#video, 0, 0, width, height);
      pen.resetTransform();
      pen.lineJoin = "round";
      const fits = marked.width === videoWidth && marked.height === videoHeight;
      for (const [points, [blue, green, red], thickness] of fits ? lines : []) {
        pen.beginPath();
        for (const [x, y] of points) pen.lineTo(x * width, y * height);
        pen.closePath();
        for (const [colour, more] of [[HALO, 2], [`rgb(${red} ${green} ${blue})`, 0]]) {
          Object.assign(pen, { strokeStyle: colour, lineWidth: thickness + more }).stroke();
        }
      }
    }
  }
}
