// The page's words, from the files in words/<language>/.

export const LANGUAGES = { en: "English", zh: "中文" };
export let language = localStorage.getItem("language");
const PARTS = "frame postings tailoring resume letters applications profile practice";
let words = {};

export async function loadWords(chosen = language) {
  const preferred = navigator.language.startsWith("zh") ? "zh" : "en";
  const next = chosen in LANGUAGES ? chosen : preferred;
  const load = async (part) => (await fetch(`page/words/${next}/${part}.json`)).json();
  const parts = await Promise.all(PARTS.split(" ").map(load));
  words = {};
  // Several files may add to one group, such as the errors.
  for (const [name, group] of parts.flatMap(Object.entries)) {
    words[name] = { ...words[name], ...group };
  }
  language = next;
  document.documentElement.lang = tagOf(language);
}

export const tagOf = (code) => ({ zh: "zh-Hans", en: "en" })[code];

/** The phrase at a key such as "steps.cancel", if any. Of two, the first is for a count of 1. */
export function find(key, blanks = {}) {
  let phrase = key.split(".").reduce((group, name) => group?.[name], words);
  if (Array.isArray(phrase)) phrase = phrase[blanks.count === 1 ? 0 : 1];
  return phrase?.replace(/\{(\w+)\}/g, (_, name) => blanks[name] ?? "");
}

export const t = (key, blanks) => find(key, blanks) ?? key;

/** The server's sentence is English, and the more exact. In Chinese a phrase replaces it. */
export const serverSentence = (sentence, key, blanks) =>
  (language === "en" && sentence) || (find(key, blanks) ?? sentence);

export const listOf = (items) => items.join(t("common.comma"));

/** The parts that are not empty, with a dot between them. */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

export const day = (time) =>
  new Date(time).toLocaleDateString(tagOf(language), { dateStyle: "medium" });

export const moment = (time) =>
  new Date(time).toLocaleString(tagOf(language), { dateStyle: "medium", timeStyle: "short" });

export const signed = (points, digits = 1) =>
  `${points < 0 ? "−" : "+"}${Math.abs(points).toFixed(digits)}`;
