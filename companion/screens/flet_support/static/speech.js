// Speaks with the browser's own voices, or chimes.

const MOST_WAITING = 2; // sentences; the game has moved on from any more
const chimePlayer = new Audio();
let sentencesWaiting = 0;

// WebKit calls every voice the default, and lists these, which are robots and jokes, among them.
const NOVELTY = /eloquence|com\.apple\.speech\.synthesis\.voice\./;

// The best first. A voice that is not local would send the players' names to its maker.
function offlineVoices(language) {
  const codes = language === "he" ? ["he", "iw"] : [language]; // Android keeps Hebrew's old code
  const voices = (window.speechSynthesis?.getVoices() ?? []).filter(
    (voice) => voice.localService && codes.includes(voice.lang.split(/[-_]/)[0].toLowerCase()),
  );
  const rank = (voice) =>
    4 * NOVELTY.test(voice.voiceURI) +
    2 * !voice.default +
    (voice.lang.replace("_", "-") !== navigator.language);
  return voices.sort((one, other) => rank(one) - rank(other));
}

const voiceId = (voice) => voice.voiceURI ?? voice.name;

function offlineVoice(language) {
  const voices = offlineVoices(language);
  const chosen = localStorage.getItem(`voice.${language}`);
  return voices.find((voice) => voiceId(voice) === chosen) ?? voices[0];
}

function nextVoice(words, language, chime) {
  const voices = offlineVoices(language);
  if (voices.length) {
    const now = voices.map(voiceId).indexOf(voiceId(offlineVoice(language)));
    localStorage.setItem(`voice.${language}`, voiceId(voices[(now + 1) % voices.length]));
    speechSynthesis.cancel();
  }
  announce(words, language, chime);
}

function ring(chime) {
  if (!chime) return;
  chimePlayer.src = chime;
  chimePlayer.play().catch(() => {}); // refused until the page has been tapped
}

function announce(words, language, chime) {
  const voice = words && offlineVoice(language);
  if (!voice) return ring(chime);
  if (sentencesWaiting >= MOST_WAITING) speechSynthesis.cancel();
  const sentence = Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang });
  sentence.onend = () => sentencesWaiting--;
  sentence.onerror = ({ error }) => {
    sentencesWaiting--;
    if (error !== "canceled" && error !== "interrupted") ring(chime);
  };
  sentencesWaiting++;
  speechSynthesis.speak(sentence);
}

// Browsers load their voices when first asked, and WebKit is silent unless first asked in a tap.
window.speechSynthesis?.getVoices();
addEventListener(
  "pointerup",
  () => {
    chimePlayer.load();
    const voice = window.speechSynthesis?.getVoices().find((each) => each.localService);
    if (voice) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(""), { voice }));
  },
  { capture: true, once: true },
);
