// One fact of a profile, and the form that adds or changes one.
import { call } from "../../lib/api.js";
import { useAction, useDraft } from "../../lib/hooks.js";
import { html, useState } from "../../lib/view.js";
import { dotted, find, t } from "../../lib/words.js";
import { Button, Check, Confirm, Select, Submit, TextBox } from "../../parts/controls.js";
import { Problem } from "../../parts/states.js";

export const titleOf = ({ names: [name] }) =>
  name.organization || name.role || t("profile.untitled");

const isLine = (fact) => fact.kind === "FACT_KIND_LINE";

function answerOf({ question, reply, choice, text }) {
  const isUnknown = reply === "REPLY_NO" && !question.topic && !question.requirementKeys.length;
  const gist = find(isUnknown ? "questions.dontKnow" : `replies.${reply}`);
  return dotted(choice || question.topic, gist, text);
}

export function FactRow({ candidate, fact, onChange }) {
  const [text, setText] = useDraft(`fact:${candidate.id}:${fact.id}`, null);
  const request = { candidateId: candidate.id, factId: fact.id };
  const isAnswer = fact.kind === "FACT_KIND_ANSWER";
  const said = isAnswer ? answerOf(fact.answer) : fact.text || fact.original;
  const was = fact.text && fact.original && fact.original !== fact.text && t("profile.was", { text: fact.original });
  // A question about a skill may name another job than the one that its answer was put under.
  const context = isAnswer ? !fact.answer.question.topic && fact.answer.question.text : was;
  // A summary that was typed for one posting is only offered for the others.
  const always = !fact.positionId && fact.typedFor?.digest ? "FACT_KIND_REWORDING" : "always";
  const kind = isLine(fact) ? (fact.always ? always : "whenRelevant") : fact.kind;
  if (text !== null) {
    return html`
      <li>
        <${FactForm}
          candidate=${candidate}
          fact=${fact}
          label=${t("profile.words")}
          text=${text}
          onText=${setText}
          save=${(fields) => call("UpdateFact", { ...request, ...fields }).then(onChange)}
        />
      </li>
    `;
  }
  return html`
    <li>
      <div class="row-main">
        <p class="serif">${fact.kind === "FACT_KIND_DELETION" ? html`<s>${said}</s>` : said}</p>
        <p class="hint"><span class="tag">${t(`profile.kinds.${kind}`)}</span> ${context}</p>
      </div>
      <div class="actions">
        ${isAnswer
          ? html`<a class="button quiet" href="#/history/answers">${t("common.change")}</a>`
          : fact.text &&
            fact.kind !== "FACT_KIND_ENTRY" &&
            html`
              <${Button}
                kind="quiet"
                aria-label="${t("common.change")}: ${said}"
                onClick=${() => setText(fact.text)}
              >
                ${t("common.change")}
              <//>
            `}
        <${Confirm}
          label=${t("common.delete")}
          about=${said}
          question=${t(isAnswer ? "history.answers.confirm" : "profile.confirmFact")}
          onConfirm=${() => call("DeleteFact", request).then(onChange)}
        />
      </div>
    </li>
  `;
}

export function AddFact({ candidate, positionId, title, onChange }) {
  const [text, setText] = useDraft(`fact:${candidate.id}:new:${positionId}`, null);
  const label = `${t("profile.add")}: ${title}`;
  if (text === null) {
    return html`
      <${Button} kind="small" aria-label=${label} onClick=${() => setText("")}>
        ${t("profile.add")}
      <//>
    `;
  }
  return html`
    <${FactForm}
      candidate=${candidate}
      fact=${{ kind: "FACT_KIND_LINE", positionId, always: false }}
      label=${label}
      text=${text}
      onText=${setText}
      save=${(fields) => call("CreateFact", { candidateId: candidate.id, ...fields }).then(onChange)}
    />
  `;
}

function FactForm({ candidate, fact, label, text, onText, save }) {
  const [positionId, setPositionId] = useState(fact.positionId);
  const [always, setAlways] = useState(fact.always);
  const close = () => onText(undefined);
  const saving = useAction(() =>
    save({ text, ...(isLine(fact) && { positionId, always }) }).then(close),
  );
  const place = (one) => [one.id, dotted(one.names[0].organization, one.names[0].role) || titleOf(one)];
  return html`
    <form class="row-main stack tight" onSubmit=${saving.submit}>
      <${TextBox}
        label=${label}
        placeholder=${t("profile.example")}
        value=${text}
        onValue=${onText}
        onEscape=${close}
        enterSends
        takesFocus
        required
      />
      ${isLine(fact) &&
      fact.id &&
      html`
        <${Select}
          label=${t("profile.under")}
          options=${[...candidate.positions.map(place), ["", t("profile.noJob")]]}
          value=${positionId}
          onValue=${setPositionId}
        />
      `}
      ${isLine(fact) &&
      html`<${Check} checked=${always} onValue=${setAlways}>${t("profile.always")}<//>`}
      <${Problem} failure=${saving.failure} />
      <div class="actions">
        <${Submit} kind="primary small" isBusy=${saving.isBusy}>${t("common.save")}<//>
        <${Button} kind="quiet" onClick=${close}>${t("common.cancel")}<//>
      </div>
    </form>
  `;
}
