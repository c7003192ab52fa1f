// On a phone, stands in for the WebSocket that Flet opens. relay.py is the other end, and says why.

const [CONNECTING, OPEN, CLOSED] = [0, 1, 3];

class RelaySocket extends EventTarget {
  constructor() {
    super();
    this.readyState = CONNECTING;
    this.protocol = "";
    this.sent = Promise.resolve();
    this.events = new EventSource("relay");
    this.events.addEventListener("line", ({ data }) => {
      this.line = data;
      this.readyState = OPEN;
      this.dispatchEvent(new Event("open"));
    });
    this.events.onmessage = ({ data }) => {
      const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
      this.dispatchEvent(new MessageEvent("message", { data: bytes.buffer }));
    };
    // The browser would reconnect by itself, but it is Flet that has to.
    this.events.onerror = () => this.close();
  }

  // One after another, since requests may overtake each other.
  send(message) {
    const body = new Blob([message.slice()]);
    this.sent = this.sent
      .then(() => fetch(`relay/${this.line}`, { method: "POST", body }))
      .then((answer) => answer.ok || this.close(), () => this.close());
  }

  close() {
    if (this.readyState === CLOSED) return;
    if (this.readyState === CONNECTING) this.dispatchEvent(new Event("error"));
    this.readyState = CLOSED;
    this.events.close();
    this.dispatchEvent(new CloseEvent("close", { code: 1006 }));
  }
}

if (location.protocol === "https:") window.WebSocket = RelaySocket;
