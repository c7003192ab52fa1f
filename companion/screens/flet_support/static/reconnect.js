// What a page does when it loses the server, and when it finds it again.

const UNREACHABLE = `Tilesight can't be reached.

Every recorded turn is safe. This page carries on by itself once Tilesight is running.

A phone needs the same Wi-Fi. If it stays here, ask for its code on the main screen.`;

let hasConnected = false;

// Left to itself, Flet shows "Working..." for as long as it is cut off.
async function explain() {
  const answer = await fetch(document.baseURI, { cache: "no-store" }).catch(() => null);
  const notice = document.getElementById("cut-off");
  const words = answer?.status === 403 ? await answer.text() : UNREACHABLE;
  if (notice.textContent !== words) notice.textContent = words;
  notice.hidden = Boolean(answer?.ok);
}

// A page that Flet resumes in place freezes, or loses its file chooser. A reload resumes it well.
function opened(event) {
  if (hasConnected) {
    event.stopImmediatePropagation();
    location.reload();
  }
  hasConnected = true;
  document.getElementById("cut-off").hidden = true;
}

window.WebSocket = class extends window.WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("open", opened);
    this.addEventListener("error", explain);
  }
};

// Flutter stops painting in a page that Safari brings back from its cache.
addEventListener("pageshow", (shown) => shown.persisted && location.reload());
