// A posting that is given by its link.
import { call } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html, useEffect, useState } from "../lib/view.js";
import { t } from "../lib/words.js";
import { Button } from "./controls.js";
import { Problem, Waiting } from "./states.js";

const EDGE = 20;

export const isLink = (text) => /^https?:\/\/[^\s/?#@]+([/?#]\S*)?$/i.test(text);
export const siteOf = (link) => link?.split(/[/?#]/)[2];

/** Text that was edited, and not replaced, still has its start or its end. */
const isEdited = (before, after) =>
  after.startsWith(before.slice(0, EDGE)) || after.endsWith(before.slice(-EDGE));

/** Puts the posting in the place of an address that is all that its box holds. */
export function usePostingLink(value, onValue) {
  const text = value?.text ?? "";
  const address = isLink(text.trim()) ? text.trim() : undefined;
  const [asked, setAsked] = useState(address);
  const isAsked = address && address === asked;
  const fetched = useLoad(
    async () => (isAsked ? call("FetchPosting", { url: address }) : undefined),
    [isAsked && address],
  );
  useEffect(() => {
    if (!isAsked || !fetched.value) return;
    setAsked(undefined);
    onValue(fetched.value);
  }, [fetched.value]);
  function onText(typed) {
    if (!typed) return onValue(undefined);
    if (isLink(typed.trim())) {
      // An address that is being typed is not whole yet.
      const isPasted = Math.abs(typed.length - text.length) > 1 && !text.startsWith(typed);
      if (isPasted) setAsked(typed.trim());
      return onValue({ text: typed });
    }
    // Text that is pasted for a link that could not be fetched keeps that link.
    const link = asked ?? (isEdited(text, typed) ? value?.link : undefined);
    setAsked(undefined);
    onValue({ text: typed, ...(link && { link }) });
  }
  const fetchNow = () => (isAsked ? fetched.reload() : setAsked(address));
  const open = (link, words) => html`
    <a href=${link} target="_blank" rel="noreferrer">${words}</a>
  `;
  function status() {
    if (isAsked && !fetched.failure) return html`<${Waiting}>${t("sources.fetching")}<//>`;
    if (address) {
      return html`
        <${Problem} failure=${isAsked && fetched.failure} />
        <div class="actions">
          <${Button} kind="small" onClick=${fetchNow}>
            ${t(isAsked ? "common.retry" : "sources.fetch")}
          <//>
          ${isAsked && open(address, t("sources.openLink"))}
        </div>
      `;
    }
    if (!text || !isLink(value.link)) return null;
    return html`
      <div class="toolbar posting-link">
        <span class="hint">
          ${open(value.link, siteOf(value.link))}${" · "}${t("sources.checkText")}
        </span>
        <${Button} kind="quiet" onClick=${() => onValue({ text })}>${t("sources.dropLink")}<//>
      </div>
    `;
  }
  return { address, onText, status: status() };
}
