// The page's connection to the server, and what it does when that is lost and found again.
// The host's page has a WebSocket. Any other device's has a relay: relay.py says why.

const TIMEOUT = 3500; // milliseconds without a byte, as are the next two
const RETRY_GAP = 400;
const NOTICE_AFTER = 2000;
const [REFUSED, GONE] = [403, 410];

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const never = () => new Promise(() => {});

function showNotice(isShown, words) {
  const notice = document.getElementById("cut-off");
  if (words) notice.textContent = words;
  notice.hidden = !isShown;
}

// Resolves to the answer's status, headers and body, or to null if the network lost it.
async function attempt(address, options) {
  const giveUp = new AbortController();
  let timer = setTimeout(() => giveUp.abort(), TIMEOUT);
  try {
    const answer = await fetch(address, { ...options, cache: "no-store", signal: giveUp.signal });
    const parts = [];
    for (const reader = answer.body?.getReader(); reader; ) {
      clearTimeout(timer);
      timer = setTimeout(() => giveUp.abort(), TIMEOUT);
      const { done, value } = await reader.read();
      if (done) break;
      parts.push(value);
    }
    return { status: answer.status, headers: answer.headers, body: new Blob(parts) };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

// Asks until it is answered, and resolves to the bytes. `address` is told whether it is a retry.
async function insist(address, options) {
  let failingSince = null;
  for (;;) {
    const answer = await attempt(address(failingSince !== null), options);
    if (answer?.status === REFUSED) {
      showNotice(true, await answer.body.text());
      await never();
    } else if (answer?.status === GONE) {
      location.reload();
      await never();
    } else if (answer?.status < 300) {
      showNotice(false);
      return answer.body.arrayBuffer();
    }
    failingSince ??= performance.now();
    if (performance.now() - failingSince > NOTICE_AFTER) showNotice(true);
    await pause(RETRY_GAP);
  }
}

// A browser has six connections for all its tabs, so one that is out of sight holds none.
async function inSight() {
  while (document.hidden) {
    await new Promise((seen) => document.addEventListener("visibilitychange", seen, { once: true }));
  }
}

class RelaySocket extends EventTarget {
  readyState = 0; // connecting
  protocol = "";
  sent = 0;
  sending = Promise.resolve();

  constructor() {
    super();
    this.listen();
  }

  async listen() {
    const earlier = sessionStorage.getItem(document.baseURI) ?? "";
    const name = await insist(() => `relay?replaces=${earlier}`, { method: "POST" });
    this.line = new TextDecoder().decode(name);
    sessionStorage.setItem(document.baseURI, this.line);
    this.readyState = 1; // open
    this.dispatchEvent(new Event("open"));
    for (let arrived = 0; ; await inSight()) {
      const bytes = await insist((again) => `relay/${this.line}?arrived=${arrived}&hold=${!again}`);
      for (let start = 0; start < bytes.byteLength; arrived++) {
        const end = start + 4 + new DataView(bytes).getUint32(start);
        this.dispatchEvent(new MessageEvent("message", { data: bytes.slice(start + 4, end) }));
        start = end;
      }
    }
  }

  // One after another, since requests may overtake each other.
  send(message) {
    const [address, body] = [`relay/${this.line}?number=${this.sent++}`, message.slice()];
    this.sending = this.sending.then(() => insist(() => address, { method: "POST", body }));
  }

  close() {}
}

// A page that Flet resumes in place freezes, or loses its file chooser. A reload resumes it well.
let hasConnected = false;
let recovery = null;

function recover() {
  recovery ??= pause(RETRY_GAP)
    .then(() => insist(() => document.baseURI))
    .then(() => location.reload());
}

class HostSocket extends window.WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("close", recover);
    this.addEventListener("open", (opened) => {
      if (hasConnected) opened.stopImmediatePropagation();
      hasConnected = true;
    });
  }
}

window.WebSocket = flet.assetBase === "/" ? HostSocket : RelaySocket;

// Flutter stops painting in a page that Safari brings back from its cache.
addEventListener("pageshow", (shown) => shown.persisted && location.reload());

// Until the first screen has come, and with it the page's title, Flet says "Working..." in English.
const LONGEST_COVER = 10000; // milliseconds, after which an error of Flet's should be seen

addEventListener("flutter-first-frame", async () => {
  const deadline = performance.now() + LONGEST_COVER;
  while (document.title !== "Tilesight" && performance.now() < deadline) await pause(50);
  document.getElementById("cover").remove();
});
