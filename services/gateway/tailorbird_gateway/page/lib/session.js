// The tab's user. When that changes, all that the tab has stored or has in memory is cleared.

// Changed to tell the browser's other tabs. A host may serve several pages, each in its folder.
const RESETS = `resets:${location.pathname}`;
const STAMP = "stamp";

let session = {};
const stamp = () => `${session.owner} ${localStorage.getItem(RESETS)}`;

/** Stands for the key that the tab was opened with. The gateway refuses it under another key. */
export const owner = () => session.owner ?? "";

/** Clears what was kept for someone else, or before an erasure. Call it before the first render. */
export function openSession(described) {
  session = described;
  const opened = stamp();
  if (sessionStorage.getItem(STAMP) !== opened) sessionStorage.clear();
  sessionStorage.setItem(STAMP, opened);
  // A tab that was frozen, or left for another site, has missed the storage events.
  for (const name of ["storage", "pageshow", "focus"]) {
    addEventListener(name, () => stamp() !== opened && resetTab());
  }
}

export function resetEveryTab() {
  tellOtherTabs();
  resetTab();
}

export function tellOtherTabs() {
  localStorage.setItem(RESETS, crypto.getRandomValues(new Uint32Array(2)).join("-"));
}

/** On a standalone page, a 401 only means that Tailorbird has restarted, for the same user. */
export async function onUnauthorized() {
  dispatchEvent(new Event("signedout"));
  if (session.standalone) return;
  sessionStorage.clear();
  const now = await fetch("session")
    .then((response) => response.json())
    .catch(() => ({}));
  if (now.owner !== undefined && now.owner !== owner()) resetTab();
}

/** Loading the page again is what empties its memory. */
export function resetTab() {
  sessionStorage.clear();
  document.body.hidden = true;
  location.replace("./");
}
