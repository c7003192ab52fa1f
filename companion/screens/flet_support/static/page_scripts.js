// Makes the calls that page_scripts.py sends.

const CALL_KEY = "flutter.call";
const CALLABLE = { announce, nextVoice, goBack: (entries) => history.go(-entries) };

const { setItem } = Storage.prototype;
Storage.prototype.setItem = function (key, value) {
  if (key !== CALL_KEY) return setItem.call(this, key, value);
  const [name, ...given] = JSON.parse(JSON.parse(value)); // Flutter wraps the text in JSON again
  CALLABLE[name](...given);
};
