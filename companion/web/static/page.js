// The page: it starts the workers and Flutter, and passes messages between them.

import { Camera } from "./camera.js";
import { chosenFile, share, showPage } from "./files.js";
import { keepOffline, notePlaying } from "./offline.js";

const TAKING_OVER = "tilesight.taking-over";
const LONGEST_COVER = 120000; // milliseconds, after which an error of Flet's should be seen

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const workers = [];

function startWorker(script, name, handlers) {
  const worker = new Worker(new URL(script, import.meta.url), { type: "module", name });
  worker.onmessage = ({ data: [what, ...given] }) => handlers[what](...given);
  worker.onerror = (error) => handlers.failed(error.message);
  workers.push(worker);
  return worker;
}

async function start() {
  const { everything } = await keepOffline();
  let vision, toFlutter;

  function stop(words, label, action) {
    for (const each of workers) each.terminate();
    camera.use(null);
    showCover(words, label, action);
  }

  // Resolves to the vision's worker. Its files are not fetched twice.
  async function startVision() {
    await everything;
    const worker = startWorker("vision_worker.js", "vision", {
      jobDone: (message) => app.postMessage(["jobDone", message], [message.buffer]),
      update: (message) => app.postMessage(["update", message], [message.buffer]),
      idle: () => camera.noteIdle(),
      taken: () => camera.noteTaken(),
      marks: (...marks) => camera.mark(...marks),
      failed(why) {
        console.error(why);
        worker.terminate();
        app.postMessage(["visionFailed"]);
      },
    });
    app.postMessage(["visionStarted"]);
    return worker;
  }

  const toVision = async (...message) => (await (vision ??= startVision())).postMessage(...message);
  const camera = new Camera(toVision);

  const app = startWorker("app_worker.js", sessionStorage.getItem(TAKING_OVER) ?? "app", {
    flet: (packet) => toFlutter(packet),
    toVision: (message) => toVision(["fromApp", message], [message.buffer]),
    camera: (facing) => camera.use(facing),
    readFile: async () => app.postMessage(["file", await chosenFile()]),
    playing: notePlaying,
    showPage,
    share,
    full: (isFull) => (document.getElementById("full").hidden = !isFull),
    elsewhere: () =>
      stop(WORDS.elsewhere, WORDS.takeOver, () => {
        sessionStorage.setItem(TAKING_OVER, "taking over");
        location.reload();
      }),
    failed(why) {
      console.error(why);
      stop(WORDS.failed, WORDS.again, () => location.reload());
    },
  });
  sessionStorage.removeItem(TAKING_OVER);
  app.postMessage(["open", navigator.languages.join(), Boolean(navigator.canShare)]);

  // What Flet's client calls in place of a socket.
  window.flet = { pyodide: true, noCdn: true, multiView: false, routeUrlStrategy: "path" };
  window.jsConnect = async (_, __, listener) => void (toFlutter = listener);
  window.jsSend = async (_, packet) => app.postMessage(["flet", packet]);
  window.jsDisconnect = async () => {};
  await import("../lib/flutter.js");
  const build = { compileTarget: "dart2js", renderer: "canvaskit", mainJsPath: "lib/main.dart.js" };
  _flutter.buildConfig = { builds: [build] };
  // For a letter that it lacks, Flutter asks for another font until it gets one. Any will stop it.
  const fontFallbackBaseUrl = "own/Heebo.ttf?";
  await _flutter.loader.load({
    config: { canvasKitBaseUrl: "lib/", canvasKitVariant: "full", fontFallbackBaseUrl },
  });
}

// Until the first screen has come, and with it the page's title, Flet says "Working..." in English.
addEventListener("flutter-first-frame", async () => {
  const cover = document.getElementById("cover");
  const deadline = performance.now() + LONGEST_COVER;
  while (document.title !== "Tilesight" && performance.now() < deadline) await pause(30);
  if (cover.querySelector("button").hidden) cover.hidden = true;
  performance.mark("first screen");
});

// WebKit keeps a page that was left in its cache. Its worker would hold on to the games, and
// Flutter would not paint when it came back.
addEventListener("pagehide", () => workers.forEach((each) => each.terminate()));
addEventListener("pageshow", (shown) => shown.persisted && location.reload());

if (IS_FIT) {
  start().catch((why) => {
    console.error(why);
    showCover(WORDS.failed, WORDS.again, () => location.reload());
  });
}
