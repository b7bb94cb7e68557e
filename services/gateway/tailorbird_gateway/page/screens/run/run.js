// One run: watched while it is under way, and then a tab for each thing to do with it.
import { call } from "../../lib/api.js";
import { useListener, useLoad, useTitle } from "../../lib/hooks.js";
import { fileNameOf, undecidedEdits } from "../../lib/resume.js";
import { html, useEffect, useRef, useState } from "../../lib/view.js";
import { day, dotted, t } from "../../lib/words.js";
import { Tabs } from "../../parts/controls.js";
import { figure, ScoreChange, Gauge } from "../../parts/scores.js";
import { runTitle } from "../../parts/sources.js";
import { Loaded } from "../../parts/states.js";
import { Edits } from "./edits.js";
import { Letters } from "./letters.js";
import { Editor, ReadingWarning } from "./editor.js";
import { Steps } from "./steps.js";
import { Downloads } from "./downloads.js";
import { Match } from "./match.js";

const TABS = {
  match: Match,
  edits: Edits,
  letters: Letters,
  download: Downloads,
  reading: Editor,
  steps: Steps,
};

// The match tab has a button of its own, and the download tab is the last.
const NEXT = { edits: "letters", letters: "download", reading: "match" };

export default function RunScreen({ path: [runId, tab] }) {
  const first = useLoad(() => call("GetRun", { runId }));
  return html`
    <${Loaded} from=${first}>
      ${(run) => html`<${Run} first=${run} tab=${tab} />`}
    <//>
  `;
}

function Run({ first, tab }) {
  const [run, change] = useRun(first);
  const refresh = () => change("GetRun");
  // Another tab may have changed it. If it cannot be fetched now, the next change says why.
  useListener(window, "focus", () => refresh().catch(() => {}));
  const hasSucceeded = run.state === "RUN_STATE_SUCCEEDED";
  const unread = run.endTime ? "run.stopped" : "run.underWay";
  const title = run.jobTitle || t(hasSucceeded ? "run.untitled" : unread);
  useTitle(title);
  const current = hasSucceeded ? (Object.hasOwn(TABS, tab) ? tab : "match") : "steps";
  const scores = { before: run.scoreBefore, after: run.scoreAfter };
  const isScored = hasSucceeded && scores.after !== undefined;
  const [panel, isPanelVisible] = useIsVisible(isScored);
  const counts = { edits: undecidedEdits(run.result).length + run.result.awaitingEditIds.length };
  const tabs = Object.keys(TABS).map((name) => [
    `runs/${run.id}/${name}`,
    t(`run.tabs.${name}`),
    counts[name],
  ]);
  return html`
    <header class="run-heading">
      <div>
        ${run.company && html`<p class="label">${run.company}</p>`}
        <h1>${title}</h1>
        <p class="hint">${dotted(run.candidate, fileNameOf(run.resume), day(run.createTime))}</p>
        <${Usage} ...${run.result.usage} />
        ${run.parentRunId && html`<${Parent} runId=${run.parentRunId} />`}
      </div>
      ${isScored &&
      html`
        <div class="score-panel" ref=${panel}>
          <p class="label">${t("score.label")}</p>
          <${ScoreChange} ...${scores} />
          <${Gauge} ...${scores} />
        </div>
      `}
    </header>
    ${hasSucceeded &&
    html`
      <div class="run-bar">
        <${Tabs} label=${t("run.tabsLabel")} tabs=${tabs} current="runs/${run.id}/${current}" />
        ${isScored &&
        html`
          <p class="live-score ${isPanelVisible ? "is-spare" : ""}" role="status">
            <${ScoreChange} ...${scores} />
          </p>
        `}
      </div>
    `}
    ${hasSucceeded && !["reading", "download"].includes(current) &&
    html`<${ReadingWarning} run=${run} />`}
    <${TABS[current]} run=${run} change=${change} refresh=${refresh} />
    ${NEXT[current] &&
    html`
      <div class="actions next-step">
        <a class="button" href="#/runs/${run.id}/${NEXT[current]}">
          ${t(`run.next.${NEXT[current]}`)}
        </a>
      </div>
    `}
  `;
}

function Usage({ calls: count, inputTokens, outputTokens }) {
  if (!count) return null;
  const [sent, received] = [inputTokens, outputTokens].map((tokens) => tokens.toLocaleString());
  // An endpoint need not report its tokens.
  const tokens = inputTokens + outputTokens > 0 && t("run.tokens", { sent, received });
  return html`<p class="hint">${dotted(t("run.calls", { count }), tokens)}</p>`;
}

/** The run that this one redid, so that their scores can be compared. It may have been deleted. */
function Parent({ runId }) {
  const parent = useLoad(() => call("GetRun", { runId })).value;
  if (parent?.scoreAfter === undefined) return null;
  const blanks = { title: runTitle(parent), score: figure(parent.scoreAfter, 1) };
  return html`<p class="hint"><a href="#/runs/${runId}">${t("run.parent", blanks)}</a></p>`;
}

/** The run, and `change` for calls that return it. They go in turn, so no late reply undoes one. */
function useRun(first) {
  const [run, setRun] = useState(first);
  const last = useRef(Promise.resolve());
  function change(method, request) {
    const changed = last.current.then(async () => {
      const fresh = await call(method, { runId: first.id, ...request });
      setRun(fresh);
      return fresh;
    });
    last.current = changed.catch(() => {});
    return changed;
  }
  return [run, change];
}

/** A ref, and whether its element is on the screen. */
function useIsVisible(isThere) {
  const element = useRef();
  const [isSeen, setSeen] = useState(true);
  useEffect(() => {
    const observer = new IntersectionObserver(([entry]) => setSeen(entry.intersectionRatio > 0.7), {
      threshold: 0.7,
    });
    if (isThere) observer.observe(element.current);
    return () => observer.disconnect();
  }, [isThere]);
  return [element, isSeen];
}
