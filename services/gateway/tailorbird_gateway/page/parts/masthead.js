import { send } from "../lib/api.js";
import { useAction, useListener } from "../lib/hooks.js";
import { resetEveryTab } from "../lib/session.js";
import { html, useState } from "../lib/view.js";
import { LANGUAGES, language, loadWords, t, tagOf } from "../lib/words.js";
import { Problem } from "./states.js";

// Each link of the navigation, with the screens for which it is the current one.
const MAIN_LINKS = {
  applications: ["applications"],
  tailor: ["tailor", "runs", "new"],
  compare: ["compare"],
  practise: ["practise", "interviews", "sheet", "progress"],
};
const SIDE_LINKS = { profile: ["profile"], history: ["history"] };

export function Masthead({ screen, standalone, user, isSignedIn, onLanguage }) {
  const other = language === "en" ? "zh" : "en";
  async function switchLanguage() {
    localStorage.setItem("language", other);
    await loadWords(other);
    onLanguage();
  }
  const signOut = useAction(async () => {
    await send("session", { method: "DELETE" });
    resetEveryTab();
  });
  useListener(window, "hashchange", signOut.reset);
  const link = ([place, screens]) => html`
    <a href="#/${screens[0]}" aria-current=${screens.includes(screen) ? "page" : null}>
      ${t(`frame.${place}`)}
    </a>
  `;
  return html`
    <header class="masthead">
      <a class="wordmark" href="#/">
        <img src="page/bird.svg" alt="" width="30" height="30" />
        <span>Tailorbird</span>
      </a>
      ${isSignedIn &&
      html`<nav aria-label=${t("frame.places")}>${Object.entries(MAIN_LINKS).map(link)}</nav>`}
      <div class="preferences">
        ${isSignedIn && Object.entries(SIDE_LINKS).map(link)}
        <button lang=${tagOf(other)} onClick=${switchLanguage}>${LANGUAGES[other]}</button>
        <${More}>
          ${isSignedIn && standalone && link(["model", ["model"]])}
          ${isSignedIn &&
          !standalone &&
          html`
            <span class="user" title=${user}>${user}</span>
            <button onClick=${signOut.run}>${t("frame.signOut")}</button>
          `}
          <${Appearance} />
        <//>
      </div>
      ${signOut.failure &&
      html`
        <div class="sign-out-failure">
          <strong>${t("frame.stillSignedIn")}</strong>
          <${Problem} failure=${signOut.failure} />
        </div>
      `}
    </header>
  `;
}

/** Its children are in a row on a wide screen, and behind one button on a narrow one. */
function More({ children }) {
  const [isOpen, setOpen] = useState(false);
  useListener(document, "click", ({ target }) => target.closest(".more-button") || setOpen(false));
  useListener(window, "hashchange", () => setOpen(false));
  useListener(document, "keydown", ({ key }) => key === "Escape" && setOpen(false));
  return html`
    <button
      class="more-button"
      aria-label=${t("frame.more")}
      aria-expanded=${isOpen}
      onClick=${() => setOpen(!isOpen)}
    >
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <path d="M1 3h14M1 8h14M1 13h14" stroke="currentColor" stroke-width="1.5" />
      </svg>
    </button>
    <div class="more-menu">${children}</div>
  `;
}

function Appearance() {
  const { dataset } = document.documentElement;
  const [, redraw] = useState();
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.appearance || system) === "dark" ? "light" : "dark";
  function change() {
    // Choosing what the system has goes back to following the system.
    dataset.appearance = next === system ? "" : next;
    localStorage.setItem("appearance", dataset.appearance);
    redraw({});
  }
  return html`
    <button onClick=${change} title=${t(`frame.${next}`)}>
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13Z" fill="currentColor" />
      </svg>
      <span class="menu-label">${t(`frame.${next}`)}</span>
    </button>
  `;
}
