// The worker that has the match, the store and the screens.

import { keptFolder, serve, startPython } from "./python.js";

const GAMES = "/tilesight-games"; // the name of its IndexedDB database, and of its lock
const RELOAD_GRACE = 2000; // milliseconds for which a page that was just reloaded may hold the lock
const SAVE_GAP = 500; // milliseconds between looks for changes that no screen has shown

const forever = () => new Promise(() => {});
const holder = async () =>
  (await navigator.locks.query()).held.find(({ name }) => name === GAMES)?.clientId;

// One tab has the games. Resolves to a test of whether it is still this one.
function claimGames(steal) {
  return new Promise((claimed) => {
    const options = steal ? { steal } : { signal: AbortSignal.timeout(RELOAD_GRACE) };
    navigator.locks
      .request(GAMES, options, async () => {
        const own = await holder();
        claimed(async () => (await holder()) === own);
        await forever();
      })
      .catch(() => postMessage(["elsewhere"]));
  });
}

async function start() {
  const claim = claimGames(self.name === "taking over");
  const { python, opencv } = await startPython(["libraries.zst", "tilesight.zst"]);
  const isOurs = await claim;
  const games = await keptFolder(python, GAMES);

  // Nothing is shown until what it shows has been saved, or the page has said that it can't be.
  let [outbox, isFull] = [Promise.resolve(), false];
  async function save() {
    if (!games.hasChanged()) return;
    if (!(await isOurs())) await forever(); // a tab that was frozen may not have heard yet
    const wasFull = isFull;
    // A file that is replaced in the middle of a save fails it too, so it is tried twice.
    isFull = await games.save().catch(games.save).then(() => false, () => true);
    if (isFull !== wasFull) postMessage(["full", isFull]);
  }
  const post = (...message) => (outbox = outbox.then(save).then(() => postMessage(message)));
  (function keepSaving() {
    outbox = outbox.then(save).then(() => void setTimeout(keepSaving, SAVE_GAP));
  })();

  const flet = { documentUrl: location.href };
  python.registerJsModule("flet_js", flet);
  python.registerJsModule("runtime_js", {}); // vision is imported here, but runs no network
  python.registerJsModule("page_js", {
    post: (...message) => postMessage(message),
    clock: () => (performance.timeOrigin + performance.now()) / 1000,
  });
  const { BrowserApp } = python.pyimport("companion.web.app");
  let app;
  return {
    async open(languages, canShare) {
      app = await BrowserApp.opened(GAMES, languages, canShare);
      await flet.start_connection((packet) => void post("flet", packet.toJs()));
    },
    flet: (packet) => flet.send(packet),
    file: (content) => app.files.arrived(content),
    // The screens work out hulls and outlines of what vision has seen.
    visionStarted: opencv.load,
    jobDone: (message) => app.camera.job_done(message),
    update: (message) => app.camera.update(message),
    visionFailed: () => app.camera.fail(),
  };
}

serve(start());
