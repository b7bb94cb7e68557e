// A run's events, drawn as its steps: those done, those under way and those to come.
import { follow } from "../../lib/api.js";
import { isDuty, rowsOf } from "../../lib/requirements.js";
import { entriesOf, isItem, placeOf } from "../../lib/resume.js";
import { html, useEffect, useState } from "../../lib/view.js";
import { dotted, listOf, serverSentence, t } from "../../lib/words.js";
import { Button } from "../../parts/controls.js";
import { verdictOf } from "../../parts/gaps.js";
import { figure } from "../../parts/scores.js";
import { Notices, Problem, Waiting } from "../../parts/states.js";
import { Typewriter } from "../../parts/text.js";

const USUAL_STEPS = [
  "STEP_PARSE_RESUME",
  "STEP_ANALYZE_JOB",
  "STEP_EVALUATE_MATCH",
  "STEP_GENERATE_SUGGESTIONS",
  "STEP_REWRITE_SECTIONS",
  "STEP_COMPOSE_FINAL",
];
const NAMES_SHOWN = 8;

export function Timeline({ run, onEnd, onRerun }) {
  const { events, failure, isOffline, retry } = useEvents(run, onEnd);
  const steps = stepsOf(events);
  const isOver = Boolean(run.endTime);
  const resume = steps.flatMap((step) => step.results).find((result) => result.resume)?.resume;
  const toCome = isOver
    ? []
    : USUAL_STEPS.filter((name) => steps.every((step) => step.name !== name));
  const ofWholeRun = events.filter(({ step }) => step === "STEP_UNSPECIFIED");
  const place = events.findLast((event) => event.queuePlace)?.queuePlace ?? run.queuePlace;
  return html`
    ${isOffline && html`<${Waiting}>${t("common.reconnecting")}<//>`}
    ${!isOver &&
    !steps.length &&
    html`<${Waiting}>${place ? t("steps.queuedAt", { place }) : t("steps.queued")}<//>`}
    <${Notices} notices=${isOver ? [] : ofWholeRun.flatMap(({ notice }) => notice ?? [])} />
    <${Problem} failure=${failure} onRetry=${retry} />
    <ol class="timeline">
      ${steps.map((step) => {
        const isFirst = step === steps.find((other) => other.name === step.name);
        return html`
          <${Step}
            key=${step.key}
            step=${step}
            resume=${resume}
            isOver=${isOver}
            onRerun=${isFirst && onRerun}
          />
        `;
      })}
      ${toCome.map(
        (name) => html`<li key=${name} class="is-next"><h3>${t(`steps.names.${name}`)}</h3></li>`,
      )}
    </ol>
    <p class="unseen" role="status">${!isOver && steps.length > 0 && titleOf(steps.at(-1))}</p>
  `;
}

function useEvents(run, onEnd) {
  const [state, setState] = useState({ events: [] });
  const [attempt, setAttempt] = useState(0);
  const update = (changes) => setState((old) => ({ ...old, ...changes }));
  useEffect(() => {
    const leaving = new AbortController();
    const options = {
      signal: leaving.signal,
      onConnection: (isUp) => update({ isOffline: !isUp }),
    };
    async function watch() {
      setState({ events: [] });
      for await (const event of follow("WatchRun", { runId: run.id }, options)) {
        setState((old) => ({ ...old, events: [...old.events, event] }));
        // The posting's title heads the page.
        if (!run.endTime && (event.runEnded || event.stepFinished?.result.job)) await onEnd();
      }
    }
    watch().catch((failure) => update({ failure }));
    return () => leaving.abort();
  }, [attempt]);
  return { ...state, retry: () => setAttempt(attempt + 1) };
}

/** One step for each name and round. The entries that are rewritten at once make one step. */
function stepsOf(events) {
  const steps = new Map();
  for (const event of events.filter(({ step }) => step !== "STEP_UNSPECIFIED")) {
    const key = `${event.step}/${event.round}`;
    if (!steps.has(key)) {
      steps.set(key, {
        key,
        name: event.step,
        round: event.round,
        open: new Set(),
        results: [],
        notices: [],
        entries: new Map(),
        seconds: 0,
      });
    }
    absorb(steps.get(key), event);
  }
  const rank = (step) => (step.name === USUAL_STEPS[0] ? 0 : 1);
  return [...steps.values()].sort((one, other) => rank(one) - rank(other));
}

function absorb(
  step,
  { entryId, stepStarted, stepFinished, note, notice, draft, provisionalMatch },
) {
  if (stepStarted) step.open.add(entryId);
  if (note) step.note = note;
  if (notice) step.notices.push(notice);
  if (provisionalMatch) step.provisional = provisionalMatch;
  if (draft) {
    const entry = step.entries.get(draft.entryId);
    const lines = entry?.attempt === draft.attempt ? entry.lines : new Map();
    step.entries.set(draft.entryId, {
      attempt: draft.attempt,
      lines: lines.set(draft.lineId, draft.text),
    });
  }
  if (stepFinished) {
    step.open.delete(entryId);
    step.results.push(stepFinished.result);
    step.isInherited = stepFinished.inherited;
    step.seconds = Math.max(step.seconds, parseFloat(stepFinished.duration ?? 0));
    // Drafts are unchecked, so the edits that passed take their place.
    const passed = stepFinished.result.edits.filter(
      (edit) => edit.after && edit.verdict === "VERDICT_SUPPORTED",
    );
    if (entryId) {
      step.entries.set(entryId, {
        isChecked: true,
        lines: new Map(passed.map((edit) => [isItem(edit) ? edit.id : edit.lineId, edit.after])),
      });
    }
  }
}

function titleOf({ name, round }) {
  const title = t(
    name === "STEP_EVALUATE_MATCH" && round ? "steps.rescore" : `steps.names.${name}`,
  );
  return round > 1 && name !== "STEP_COMPOSE_FINAL" ? t("steps.secondRound", { title }) : title;
}

function Step({ step, resume, isOver, onRerun }) {
  const isDone = step.results.length > 0 && !step.open.size;
  const state = isDone ? "is-done" : isOver ? "is-next" : "is-current";
  const isWorthShowing = ([, { lines, isChecked }]) => lines.size && (isChecked || !isOver);
  const entry = ([entryId, { lines, isChecked }]) => html`
    <div key=${entryId} class="rewrite ${isChecked ? "" : "is-draft"}">
      <p class="label">
        ${dotted(resume && placeOf(resume, entryId), !isChecked && t("steps.draft"))}
      </p>
      ${[...lines].map(
        ([lineId, text]) => html`
          <p key=${lineId}>
            ${isOver ? text : html`<${Typewriter} text=${text} />`}
          </p>
        `,
      )}
    </div>
  `;
  return html`
    <li class=${state} aria-current=${state === "is-current" ? "step" : null}>
      <header>
        <h3>${titleOf(step)}</h3>
        ${isDone &&
        html`
          <span class="hint">
            ${step.isInherited ? t("steps.inherited") : duration(step.seconds)}
          </span>
        `}
        ${isDone &&
        onRerun &&
        html`
          <${Button}
            kind="quiet"
            aria-label="${t("steps.rerun")}: ${titleOf(step)}"
            onClick=${() => onRerun(step.name)}
          >
            ${t("steps.rerun")}
          <//>
        `}
      </header>
      <p class="hint">
        ${isDone ? FINDINGS[step.name]?.(step.results[0], step) : !isOver && progressOf(step)}
      </p>
      ${[...step.entries].filter(isWorthShowing).map(entry)}
      <${Notices} notices=${step.notices} resume=${resume} />
    </li>
  `;
}

const duration = (seconds) =>
  seconds < 1
    ? t("steps.milliseconds", { count: Math.ceil(seconds * 1000) })
    : t("steps.seconds", { count: seconds.toFixed(1) });

function progressOf({ provisional, note }) {
  if (provisional) return t("steps.provisional", { score: figure(provisional.score, 1) });
  return note && serverSentence(note, "steps.working");
}

const scored = ({ match }) =>
  match?.score === undefined
    ? t("notices.CANNOT_ASSESS")
    : t("steps.found.score", {
        score: figure(match.score, 1),
        met: match.matched.length,
        perhaps: match.gaps.filter(({ perhaps }) => perhaps).length,
        missing: match.gaps.filter(({ perhaps }) => !perhaps).length,
      });

// What each step found, in a line.
const FINDINGS = {
  STEP_PARSE_RESUME: ({ resume }) =>
    t("steps.found.resume", {
      sections: resume.sections.length,
      lines: entriesOf(resume).flatMap(({ entry }) => entry.body).length,
    }),
  STEP_ANALYZE_JOB({ job }) {
    const rows = rowsOf(job.requirements, job.language).filter((row) => !isDuty(row));
    const skills = rows.filter(({ kind }) => kind === "REQUIREMENT_KIND_SKILL");
    const names = listOf(skills.slice(0, NAMES_SHOWN).map(({ name }) => name));
    return t(names ? "steps.found.jobWith" : "steps.found.job", {
      count: rows.length,
      names,
    });
  },
  STEP_EVALUATE_MATCH: scored,
  STEP_DEEP_GAP_ANALYZE: ({ gapAnalysis }) => verdictOf(gapAnalysis),
  STEP_GENERATE_SUGGESTIONS: ({ advice }) =>
    t("steps.found.advice", {
      suggestions: advice?.suggestions.length ?? 0,
      questions: advice?.questions.length ?? 0,
    }),
  STEP_REWRITE_SECTIONS(_, { results }) {
    const count = (verdict) =>
      results.flatMap(({ edits }) => edits).filter((edit) => edit.verdict === verdict).length;
    return t("steps.found.edits", {
      passed: count("VERDICT_SUPPORTED"),
      doubtful: count("VERDICT_DOUBTFUL") + count("VERDICT_WITHDRAWN"),
      refused: count("VERDICT_REFUSED"),
    });
  },
  STEP_COMPOSE_FINAL: scored,
};
