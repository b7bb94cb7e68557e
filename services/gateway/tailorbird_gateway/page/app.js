// The frame around every screen: signing in, the masthead, and which screen an address names.
import { call, send } from "./lib/api.js";
import { Setup, useListener, useLoad } from "./lib/hooks.js";
import { openSession, resetTab } from "./lib/session.js";
import { html, render, useEffect, useErrorBoundary, useRef, useState } from "./lib/view.js";
import { loadWords, t } from "./lib/words.js";
import { Loaded, Problem } from "./parts/states.js";
import { Masthead } from "./parts/masthead.js";

// Each is fetched when it is first needed. The rest of the address is its `path`.
const SCREENS = {
  home: () => import("./screens/home.js"),
  tailor: () => import("./screens/start.js"),
  runs: () => import("./screens/run/run.js"),
  applications: () => import("./screens/applications/applications.js"),
  profile: () => import("./screens/profile/profile.js"),
  new: () => import("./screens/new-resume.js"),
  compare: () => import("./screens/compare.js"),
  practise: () => import("./screens/practice/intake.js"),
  interviews: () => import("./screens/practice/interview.js"),
  sheet: () => import("./screens/practice/sheet.js"),
  progress: () => import("./screens/practice/progress.js"),
  history: () => import("./screens/history.js"),
  model: () => import("./screens/model.js"),
};
const REFUSALS = ["KEY_REJECTED", "NOT_ALLOWED"];

const readAddress = () => (location.hash.slice("#/".length) || "home").split("/");

function ignoreFiles(event) {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
}

/** On a phone, a form's error may appear above or below what is in view. */
function scrollToError(changes) {
  const added = changes.flatMap((change) => [...change.addedNodes]);
  added.find((node) => node.matches?.("form .problem"))?.scrollIntoView({ block: "nearest" });
}

function App({ standalone }) {
  const [[name, ...path], setAddress] = useState(readAddress);
  const [isSignedOut, setSignedOut] = useState(false);
  const [, redraw] = useState();
  const caller = useLoad(() => call("DescribeSetup", { callerOnly: true }));
  // A worker names the model, and the page does not wait for one that is down.
  const setup = useLoad(() => call("DescribeSetup"));
  const main = useRef();
  // The tabs of a run or of the history are one screen, so that switching them keeps the focus.
  const shown = name === "history" ? name : `${name}/${path[0]}`;
  const lastAddress = useRef(location.hash);
  useListener(window, "hashchange", () => setAddress(readAddress()));
  // In a mesh, whoever signs in next may be someone else.
  const lockOut = () => (caller.value && !standalone ? resetTab() : setSignedOut(true));
  useListener(window, "signedout", lockOut);
  useEffect(() => setSignedOut(false), [caller.value]);
  // Another tab may have signed in, as one does when Tailorbird starts again, or chosen a model.
  useListener(window, "focus", () => (caller.reload(), setup.reload()));
  // A file dropped beside its box would replace the page.
  useListener(window, "dragover", ignoreFiles);
  useListener(window, "drop", ignoreFiles);
  useEffect(() => {
    const last = lastAddress.current;
    lastAddress.current = location.hash;
    // Home only redirects, so coming from it means that the page has just opened.
    if (last === location.hash || last.length <= "#/".length) return;
    if (!main.current.contains(document.activeElement)) main.current.focus();
    scrollTo(0, 0);
  }, [name, path.join()]);

  const isLockedOut = isSignedOut || REFUSALS.includes(caller.failure?.reason);
  const screen = () => html`
    <${Setup.Provider} value=${{ ...setup.value, standalone, refresh: setup.reload }}>
      <${Screen}
        key=${shown}
        load=${Object.hasOwn(SCREENS, name) ? SCREENS[name] : SCREENS.tailor}
        path=${path}
      />
    <//>
  `;
  return html`
    <button class="skip" onClick=${() => main.current.focus()}>${t("frame.skip")}</button>
    <${Masthead}
      screen=${name}
      standalone=${standalone}
      user=${caller.value?.user}
      isSignedIn=${!isLockedOut}
      onLanguage=${() => redraw({})}
    />
    <main ref=${main} tabindex="-1">
      ${isLockedOut
        ? html`
            <${Screen}
              key="sign-in"
              load=${() => import("./screens/sign-in.js")}
              standalone=${standalone}
            />
          `
        : html`<${Loaded} from=${caller.value ? { value: caller.value } : caller}>${screen}<//>`}
    </main>
  `;
}

function Screen({ load, ...given }) {
  const [fault] = useErrorBoundary((error) => console.error(error));
  const { value, failure } = useLoad(load);
  if (fault || failure) {
    const reason = fault ? "PAGE_FAULT" : "OFFLINE";
    return html`<${Problem} failure=${{ reason }} onRetry=${() => location.reload()} />`;
  }
  return value && html`<${value.default} ...${given} />`;
}

const [session] = await Promise.all([send("session"), loadWords()]);
openSession(session);
render(html`<${App} standalone=${session.standalone} />`, document.getElementById("app"));
new MutationObserver(scrollToError).observe(document.body, { childList: true, subtree: true });
