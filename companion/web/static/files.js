// Files on their way in and out of the page.

let chosen = null;

// Flutter tells Python a file's name and size. The file itself is read only if that size will do.
const { click } = HTMLInputElement.prototype;
HTMLInputElement.prototype.click = function () {
  if (this.type === "file") this.addEventListener("change", () => ([chosen] = this.files), true);
  click.call(this);
};

export async function chosenFile() {
  return new Uint8Array(await (chosen?.arrayBuffer().catch(() => []) ?? []));
}

// Chrome shares only a few kinds of file, and JSON is not one. Tilesight imports by the content.
export async function share(name, content) {
  const file = name.endsWith(".png")
    ? new File([content], name, { type: "image/png" })
    : new File([content], `${name}.txt`, { type: "text/plain" });
  try {
    await navigator.share({ files: [file] });
  } catch (refusal) {
    if (refusal.name === "AbortError") return;
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
  }
}

// Over the app, since on the home screen there are no tabs to come back by.
export function showPage(html) {
  const printed = document.getElementById("printed");
  // Its fonts are in the site's folder, which need not be the host's root.
  printed.querySelector("iframe").srcdoc = html.replace(/<style>[^<]*/, (style) =>
    style.replaceAll("url(/own/", "url(own/"),
  );
  printed.querySelector("button").onclick = () => (printed.hidden = true);
  printed.hidden = false;
}
