// Puts a canvas wherever live_canvas.py has left a place for the camera's pictures.

const liveCanvases = document.getElementsByClassName("live");

function swapInCanvases() {
  for (const placeholder of document.querySelectorAll('iframe[src="about:blank#live"]')) {
    const canvas = Object.assign(document.createElement("canvas"), { className: "live" });
    placeholder.replaceWith(canvas);
    dispatchEvent(new CustomEvent("live-canvas", { detail: canvas }));
  }
}

addEventListener("flutter-first-frame", () => {
  const pane = document.querySelector("flt-glass-pane");
  new MutationObserver(swapInCanvases).observe(pane, { childList: true });
  swapInCanvases();
});
