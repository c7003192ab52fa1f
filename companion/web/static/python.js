// What both workers start with: Pyodide, their archives, and a folder that the browser keeps.

import { loadPyodide } from "../lib/pyodide.mjs";
import { openCV } from "./opencv.js";

export const SITE = new URL("..", import.meta.url);

// Pyodide avoids its faster way of calling C on an iPhone, where it crashes. WebKitGTK often failed
// to start with it too, and in a worker Pyodide can't tell an iPad from a Mac.
const { userAgent } = navigator;
if (userAgent.includes("AppleWebKit") && !userAgent.includes("Chrome/")) {
  Object.defineProperty(navigator, "userAgent", { value: `${userAgent} like iPhone` });
}

export async function startPython(archives) {
  const fetching = archives.map(async (name) => {
    const answer = await fetch(new URL(name, SITE));
    if (!answer.ok) throw new Error(`${name}: ${answer.status}`);
    return answer.arrayBuffer();
  });
  const [python, ...contents] = await Promise.all([loadPyodide(), ...fetching]);
  const unpack = python.runPython(`
import io, sys, zipfile
from compression import zstd
sys.path.insert(0, "/app")
lambda archive: zipfile.ZipFile(io.BytesIO(zstd.decompress(archive.to_bytes()))).extractall("/app")`);
  for (const each of contents) unpack(each);
  const heap = () => python._module.HEAPU8; // replaced whenever the memory grows
  const opencv = openCV(heap);
  python.registerJsModule("opencv_js", opencv);
  return { python, heap, opencv };
}

// The folder is in memory, and `save` copies what has changed to IndexedDB in one transaction.
export async function keptFolder({ FS }, path) {
  const sync = (inwards) =>
    new Promise((done, fail) => {
      FS.filesystems.IDBFS.syncfs(mount, inwards, (error) => (error ? fail(error) : done()));
    });

  const outline = (folder) =>
    FS.readdir(folder)
      .filter((name) => !name.startsWith("."))
      .map((name) => {
        const { mode, size, mtime } = FS.stat(`${folder}/${name}`);
        return FS.isDir(mode) ? outline(`${folder}/${name}`) : `${name} ${size} ${+mtime}`;
      })
      .join();

  FS.mkdir(path);
  const { mount } = FS.mount(FS.filesystems.IDBFS, {}, path);
  await sync(true);
  let saved = outline(path);
  return {
    hasChanged: () => outline(path) !== saved,
    async save() {
      const now = outline(path);
      await sync(false);
      saved = now;
    },
  };
}

// Every message between the page and a worker is a name and then its arguments.
export function serve(starting) {
  const failed = (error) => postMessage(["failed", String(error)]);
  const ready = starting.catch((error) => (failed(error), new Promise(() => {})));
  let queue = ready;
  onmessage = ({ data: [name, ...given] }) => {
    queue = queue.then(async () => (await ready)[name](...given)).catch(failed);
  };
}
