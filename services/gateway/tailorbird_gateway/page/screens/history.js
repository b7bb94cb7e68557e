// All that is stored: to reopen, to take away or to erase.
import { call, listAll, send } from "../lib/api.js";
import { useAction, useLoad, useSetup } from "../lib/hooks.js";
import { fileNameOf } from "../lib/resume.js";
import { resetEveryTab } from "../lib/session.js";
import { html, useEffect, useState } from "../lib/view.js";
import { dotted, find, moment, t } from "../lib/words.js";
import {
  Button,
  Choices,
  Confirm,
  Heading,
  Submit,
  Tabs,
  TextBox,
  useSearch,
} from "../parts/controls.js";
import { Download } from "../parts/download.js";
import { figure, ScoreChange } from "../parts/scores.js";
import { Empty, Loaded, Problem } from "../parts/states.js";
import { Memory } from "./practice/progress.js";

const TABS = {
  runs: Runs,
  interviews: Interviews,
  answers: Answers,
  memory: Memory,
  data: AllData,
};
const REFRESH_MS = 2_000;

export default function History({ path: [tab] }) {
  const current = Object.hasOwn(TABS, tab) ? tab : "runs";
  const tabs = Object.keys(TABS).map((name) => [`history/${name}`, t(`history.tabs.${name}`)]);
  return html`
    <${Heading} title=${t("frame.history")} />
    <div class="run-bar">
      <${Tabs} label=${t("history.tabsLabel")} tabs=${tabs} current="history/${current}" />
    </div>
    <${TABS[current]} />
  `;
}

const nothingYet = (name, path) => html`
  <${Empty} title=${t(`history.${name}.empty`)}>
    <p class="hint">${t(`history.${name}.emptyHint`)}</p>
    <a class="button primary" href="#/${path}">${t(`history.${name}.start`)}</a>
  <//>
`;

const grouped = (items, keyOf, row) =>
  [...Map.groupBy(items, keyOf)].map(
    ([name, group]) => html`
      <section key=${name} class="group">
        <h2>${name}</h2>
        <ul class="rows">
          ${group.map(row)}
        </ul>
      </section>
    `,
  );

const Row = ({ path, title, facts, children, question, onDelete }) => html`
  <li>
    <div class="row-main">
      <h3><a href="#/${path}">${title}</a></h3>
      <p class="hint">${dotted(...facts)}</p>
    </div>
    <div class="row-score">${children}</div>
    <${Confirm}
      label=${t("common.delete")}
      about=${title}
      question=${question}
      onConfirm=${onDelete}
    />
  </li>
`;

const factsOf = (run) => [
  moment(run.createTime),
  run.candidate,
  fileNameOf(run.resume),
  run.parentRunId && t("history.runs.rerun"),
];

function Runs() {
  const runs = useLoad(() => listAll("ListRuns", "runs"));
  useEffect(() => {
    if (runs.isLoading || !runs.value?.some((run) => !run.endTime)) return;
    const timer = setTimeout(runs.reload, REFRESH_MS);
    return () => clearTimeout(timer);
  }, [runs.isLoading, runs.value, runs.failure]);
  const search = useSearch(runs.value, (run) => `${run.company} ${run.jobTitle} ${run.candidate}`);
  async function remove(run) {
    await call("DeleteRun", { runId: run.id });
    // The search has done its work once its last match is gone.
    if (search.found.length === 1) search.clear();
    runs.reload();
  }
  const row = (run) => html`
    <${Row}
      key=${run.id}
      path="runs/${run.id}"
      title=${run.jobTitle || t("run.untitled")}
      question=${t("history.runs.confirm")}
      facts=${factsOf(run)}
      onDelete=${() => remove(run)}
    >
      ${run.state === "RUN_STATE_SUCCEEDED"
        ? html`<${ScoreChange} before=${run.scoreBefore} after=${run.scoreAfter} />`
        : html`
            <span class="tag ${run.failure ? "is-rust" : ""}">
              ${t(`history.states.${run.state}`)}
            </span>
          `}
    <//>
  `;
  const list = html`
    ${search.box}
    ${grouped(search.found, (run) => run.company || t("history.noCompany"), row)}
    ${!search.found.length && html`<${Empty} title=${t("history.noMatch")} />`}
  `;
  return html`
    <${Loaded} from=${runs}>${(all) => (all.length ? list : nothingYet("runs", "tailor"))}<//>
  `;
}

function Interviews() {
  const interviews = useLoad(() => listAll("ListInterviews", "interviews"));
  const row = (one) => html`
    <${Row}
      key=${one.id}
      path="interviews/${one.id}"
      title=${one.title || t("run.untitled")}
      question=${t("history.interviews.confirm")}
      facts=${[moment(one.createTime), one.candidate]}
      onDelete=${() => call("DeleteInterview", { interviewId: one.id }).then(interviews.reload)}
    >
      ${one.endTime
        ? html`<strong>${figure(one.report?.score)}</strong>`
        : html`<span class="tag">${t("history.interviews.open")}</span>`}
    <//>
  `;
  const list = (all) => grouped(all, (one) => one.company || t("history.noCompany"), row);
  return html`
    <${Loaded} from=${interviews}>
      ${(all) => (all.length ? list(all) : nothingYet("interviews", "practise"))}
    <//>
  `;
}

const REPLIES = ["REPLY_YES", "REPLY_NO", "REPLY_NOT_SURE"];

function Answers() {
  const stored = useLoad(() => call("ListAnswers"));
  const row = (one) => html`<${Answer} key=${one.id} stored=${one} onChange=${stored.reload} />`;
  const list = (answers) => html`
    <p class="hint">${t("history.answers.lede")}</p>
    ${grouped(answers, (one) => one.candidate || t("history.unnamed"), row)}
  `;
  return html`
    <${Loaded} from=${stored}>
      ${({ answers }) => (answers.length ? list(answers) : nothingYet("answers", "tailor"))}
    <//>
  `;
}

function Answer({ stored: { id: answerId, answer }, onChange }) {
  const [text, setText] = useState();
  const [reply, setReply] = useState(answer.reply);
  const [choice, setChoice] = useState(answer.choice);
  const { alternatives, requirementKeys } = answer.question;
  const isPerhaps = requirementKeys.length > 0;
  const stop = () => setText(undefined);
  const save = useAction(() =>
    call("UpdateAnswer", { answerId, reply, text, choice }).then(onChange).then(stop),
  );
  const said = dotted(find(`replies.${answer.reply}`), answer.choice, answer.text);
  const asked = answer.question.text;
  return html`
    <li>
      <form class="row-main stack tight" onSubmit=${save.submit}>
        <p class="hint">${asked}</p>
        ${text === undefined
          ? html`<p class="serif">${said}</p>`
          : html`
              <${Choices}
                label=${t("history.answers.reply")}
                value=${reply}
                onValue=${setReply}
                options=${REPLIES.map((one) => [one, t(`replies.${one}`)])}
              />
              ${reply === "REPLY_YES" &&
              alternatives.length > 0 &&
              html`
                <${Choices}
                  label=${t("questions.which")}
                  value=${choice}
                  onValue=${setChoice}
                  options=${alternatives.map((name) => [name, name])}
                  required
                />
              `}
              ${!isPerhaps &&
              html`
                <${TextBox}
                  label=${asked}
                  value=${text}
                  onValue=${setText}
                  onEscape=${stop}
                  enterSends
                  takesFocus
                  required=${!REPLIES.includes(reply)}
                />
              `}
              <div class="actions">
                <${Submit} kind="primary small" isBusy=${save.isBusy}>${t("common.save")}<//>
              </div>
            `}
        <${Problem} failure=${save.failure} />
      </form>
      <${Button}
        kind="quiet"
        onClick=${() => setText(text === undefined ? answer.text : undefined)}
      >
        ${t(text === undefined ? "common.change" : "common.cancel")}
      <//>
      <${Confirm}
        label=${t("common.delete")}
        about=${asked}
        question=${t("history.answers.confirm")}
        onConfirm=${() => call("DeleteAnswer", { answerId }).then(onChange)}
      />
    </li>
  `;
}

function AllData() {
  const { standalone } = useSetup();
  async function erase() {
    await call("DeleteUser");
    // The key went with the rest, so a cookie that stays opens nothing.
    if (!standalone) await send("session", { method: "DELETE" }).catch(() => {});
    resetEveryTab();
  }
  return html`
    <div class="narrow stack roomy">
      <section class="stack tight">
        <h2>${t("history.data.export")}</h2>
        <p class="hint">${t("history.data.exportHint")}</p>
        <div class="actions">
          <${Download} method="ExportUser">${t("history.data.download")}<//>
        </div>
      </section>
      <section class="stack tight">
        <h2>${t("history.data.erase")}</h2>
        <p class="hint">${t(standalone ? "history.data.eraseHint" : "history.data.eraseKeyHint")}</p>
        <div class="actions">
          <${Confirm}
            kind=""
            label=${t("history.data.erase")}
            question=${t("history.data.confirm")}
            onConfirm=${erase}
          />
        </div>
      </section>
    </div>
  `;
}
