// The worker that has the pixels: it follows the camera, and does the screens' jobs.

import { keptFolder, serve, startPython } from "./python.js";
import { loadRuntime } from "./runtime.js";

const TAUGHT_SET = "/tilesight-set";
const MOST_PIXELS = 16e6; // of a canvas on an iPhone; a larger photo is shrunk
const BACKDROP = "#808080"; // behind transparent parts: unlike both tiles and ink
const SILENCE_GAP = 1000; // milliseconds between looks at whether frames have stopped

async function start() {
  const { python, heap, opencv } = await startPython(["libraries.zst", "tilesight.zst", "vision.zst"]);
  const [runtime, set] = await Promise.all([
    loadRuntime(heap),
    keptFolder(python, TAUGHT_SET),
    opencv.load(),
  ]);
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true, alpha: false });

  // Blue first, at an address in Python's memory.
  function paint(bitmap, address, width, height) {
    if (pen.canvas.width !== width || pen.canvas.height !== height) {
      Object.assign(pen.canvas, { width, height });
    }
    pen.fillStyle = BACKDROP;
    pen.fillRect(0, 0, width, height);
    pen.drawImage(bitmap, 0, 0, width, height);
    bitmap.close();
    const [pixels, picture] = [new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer), heap()];
    for (let from = 0, to = address; from < pixels.length; from++, to += 3) {
      const pixel = pixels[from];
      picture[to] = pixel >> 16;
      picture[to + 1] = pixel >> 8;
      picture[to + 2] = pixel;
    }
  }

  python.registerJsModule("runtime_js", runtime);
  python.registerJsModule("page_js", {
    post: (...message) => postMessage(message),
    paint,
    MOST_PIXELS,
    decode: (content) => createImageBitmap(new Blob([content])).catch(() => undefined),
    save: () => (set.hasChanged() ? set.save() : Promise.resolve()).then(() => true, () => false),
  });
  const worker = python.pyimport("companion.web.vision_worker").VisionWorker();

  // One step at a time, so that the messages that came meanwhile are heard in between.
  let timer;
  function stepIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const hasWork = worker.step();
      if (!hasWork) postMessage(["idle"]);
      stepIn(hasWork ? 0 : SILENCE_GAP);
    }, delay);
  }

  return {
    async fromApp(message) {
      await worker.heard(message);
      stepIn(0);
    },
    frame(bitmap, time) {
      worker.offer(bitmap, time);
      postMessage(["taken"]);
      stepIn(0);
    },
    cameraFailed: (cause) => worker.camera_failed(cause),
  };
}

serve(start());
