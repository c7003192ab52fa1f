// Where a phone's or a tablet's browser asks for more than Flutter gives it.

// Outside Chromium each picture is decoded by an <img> that Flutter never empties, and WebKit
// then keeps the pixels of every photo that was ever shown.
const LAST_PAINT = 1000; // milliseconds for which a deleted picture may still be on the screen

function empty(image) {
  URL.revokeObjectURL(image.src);
  image.removeAttribute("src");
}

addEventListener("flutter-first-frame", () => {
  const kit = window.flutterCanvasKit;
  for (const name of kit ? ["MakeLazyImageFromTextureSource", "MakeImageFromCanvasImageSource"] : []) {
    const make = kit[name];
    kit[name] = (source, ...rest) => {
      const picture = make.call(kit, source, ...rest);
      if (picture && source instanceof HTMLImageElement) {
        const remove = picture.delete;
        picture.delete = () => {
          remove.call(picture);
          setTimeout(() => empty(source), LAST_PAINT);
        };
      }
      return picture;
    };
  }
});

// WebKit keeps the screen awake only if it was first asked inside a tap.
let wakeLock = null;
let wantsToStayAwake = false;

Object.defineProperty(window, "Wakelock", {
  set: (flets) => (wakeLock = flets),
  get: () => wakeLock && { ...wakeLock, toggle: stayAwake },
});

// A plain link has no wake lock. Flet then plays a silent video, which Chromium pays no heed to.
const NOTE_SHOWN = 12000; // milliseconds

function stayAwake(on) {
  const note = document.getElementById("may-sleep");
  if (on && !navigator.wakeLock && note) {
    note.hidden = false;
    setTimeout(() => note.remove(), NOTE_SHOWN);
  }
  return wakeLock.toggle((wantsToStayAwake = on));
}

async function tapped() {
  if (wantsToStayAwake && !(await wakeLock.enabled())) await wakeLock.toggle(true);
}

addEventListener("pointerup", () => tapped().catch(() => {}), true);

// From Android 14, a chooser for pictures alone offers the gallery and not the camera.
if (navigator.userAgent.includes("Android")) {
  HTMLInputElement.prototype.click = function () {
    if (this.accept === "image/*") this.accept = "image/*,text/plain";
    HTMLElement.prototype.click.call(this);
  };
}
