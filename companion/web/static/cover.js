// The page's own words, and whether this browser will do. Old browsers must be able to parse this.

var WORDS = (function () {
  var wishes = [].concat(navigator.languages || navigator.language);
  try {
    wishes.unshift(JSON.parse(localStorage.getItem("flutter.language")) || "");
  } catch (storageIsBlocked) {}
  for (var at = 0; at < wishes.length; at++) {
    var code = wishes[at].split("-")[0].replace("iw", "he");
    if (ALL_WORDS[code]) return ALL_WORDS[(document.documentElement.lang = code)];
  }
  return ALL_WORDS.en;
})();

[].forEach.call(document.querySelectorAll("[data-words]"), function (part) {
  part.textContent = WORDS[part.getAttribute("data-words")];
});

// Covers the app with a sentence. With a label, a button under it does the action.
function showCover(words, label, action) {
  var cover = document.getElementById("cover");
  var button = cover.querySelector("button");
  cover.hidden = false;
  cover.querySelector("p").textContent = words;
  cover.querySelector("progress").hidden = words !== WORDS.loading && words !== WORDS.firstVisit;
  button.hidden = !label;
  button.textContent = label;
  button.onclick = action;
}

var IS_FIT = (function () {
  // A function that makes a vector of bytes, as the networks' SIMD does.
  var simd = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0];
  simd.push(10, 8, 1, 6, 0, 65, 0, 253, 15, 11);
  var isRecent =
    window.WebAssembly && WebAssembly.Exception && WebAssembly.validate(new Uint8Array(simd)) &&
    window.OffscreenCanvas && window.AbortSignal && AbortSignal.timeout && navigator.locks;
  showCover(isRecent ? WORDS.loading : window.isSecureContext === false ? WORDS.insecure : WORDS.tooOld);
  return Boolean(isRecent);
})();
