// Choosing a model, for a standalone page. The stored key never comes back to the browser.
import { send } from "../lib/api.js";
import { useAction, useLoad, useSetup } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { t } from "../lib/words.js";
import { Button, Field, Heading, Select, Submit } from "../parts/controls.js";
import { WhereTextGoes } from "../parts/sources.js";
import { Loaded, Problem } from "../parts/states.js";

const [NONE, OTHER] = ["none", "other"];

export default function Model() {
  const loaded = useLoad(() => Promise.all([send("model"), send("page/providers.json")]));
  const form = ([stored, providers]) =>
    stored.fixed
      ? html`<p class="banner">${t("model.fixed")}</p>`
      : html`<${Form} first=${stored} providers=${providers} />`;
  return html`
    <div class="narrow stack">
      <${Heading} title=${t("model.title")}>${t("model.lede")}<//>
      <${Loaded} from=${loaded}>${form}<//>
      <${WhereTextGoes} hasLink=${false} />
    </div>
  `;
}

function Form({ first, providers }) {
  const { refresh } = useSetup();
  const [stored, setStored] = useState(first);
  const offered = stored.addressIsFixed ? [] : Object.keys(providers);
  const providerAt = (address) =>
    offered.find((name) => providers[name].address === address) ?? OTHER;
  const [provider, setProvider] = useState(stored.model ? providerAt(stored.address) : NONE);
  const [choice, setChoice] = useState({
    model: stored.model,
    writerModel: stored.writerModel,
    address: stored.address,
    key: "",
  });
  const [listed, setListed] = useState({});
  const models = listed.address === choice.address ? listed.models : undefined;

  // An empty box keeps the stored key, and choosing no model forgets it.
  const body = JSON.stringify(
    provider === NONE ? { key: "" } : { ...choice, key: choice.key || undefined },
  );
  const test = useActionOn(body, () => send("model", { method: "POST", body }));
  const list = useActionOn(`${choice.address} ${choice.key}`, async () => {
    const models = await send("model/list", { method: "POST", body });
    setListed({ address: choice.address, models });
  });
  const save = useAction(async () => {
    setStored(await send("model", { method: "PUT", body }));
    setChoice((now) => (now.key === choice.key ? { ...now, key: "" } : now));
    test.reset();
    refresh();
  });
  function change(changes) {
    const hasMoved = changes.address !== undefined && changes.address !== choice.address;
    setChoice({ ...choice, ...changes, ...(hasMoved && { key: "" }) });
    save.reset();
  }
  function chooseProvider(name) {
    setProvider(name);
    change(name in providers ? { model: "", writerModel: "", ...providers[name] } : {});
  }
  function chooseLocal(address, models) {
    setProvider(providerAt(address));
    setListed({ address, models });
    change({ address, model: models.length === 1 ? models[0] : "", writerModel: "" });
  }
  const field = (name, more) => html`
    <${Field}
      label=${t(`model.${name}`)}
      hint=${t(`model.${name}Hint`)}
      value=${choice[name]}
      onValue=${(value) => change({ [name]: value })}
      spellcheck=${false}
      autocomplete="off"
      ...${more}
    />
  `;
  const modelField = (name, blank, required) =>
    models?.length
      ? html`
          <${Select}
            label=${t(`model.${name}`)}
            value=${choice[name]}
            onValue=${(value) => change({ [name]: value })}
            options=${[["", t(blank)], ...optionsOf(models, choice[name])]}
            required=${required}
          />
        `
      : field(name, { required });
  const named = offered.map((name) => [name, name]);
  const nameOf = (address) => (providerAt(address) === OTHER ? address : providerAt(address));
  const keepsKey = stored.hasKey && choice.address === stored.address;
  const hasNoList = list.failure?.reason === "MODEL_FAILED";
  return html`
    <form class="stack" onSubmit=${save.submit}>
      <${Select}
        label=${t("model.provider")}
        value=${provider}
        onValue=${chooseProvider}
        options=${[[NONE, t("model.none")], ...named, [OTHER, t("model.other")]]}
      />
      ${!stored.addressIsFixed && html`<${LocalServers} nameOf=${nameOf} onChoose=${chooseLocal} />`}
      ${provider !== NONE &&
      html`
        ${field("address", { type: "url", required: true, readonly: stored.addressIsFixed })}
        ${field("key", { type: "password", placeholder: keepsKey ? t("model.keyStored") : "" })}
        <div class="actions">
          <${Button}
            isBusy=${list.isBusy}
            onClick=${() => (models?.length ? setListed({}) : list.run())}
          >
            ${t(models?.length ? "model.typeName" : "model.list")}
          <//>
          <span class="hint" role="status">
            ${hasNoList ? t("model.noList") : models?.length === 0 && t("model.noModels")}
          </span>
        </div>
        <${Problem} failure=${!hasNoList && list.failure} />
        ${modelField("model", "model.pick", true)} ${modelField("writerModel", "model.sameModel")}
      `}
      <${Problem} failure=${test.failure ?? save.failure} />
      <div class="actions">
        <${Submit} isBusy=${save.isBusy}>${t("common.save")}<//>
        ${provider !== NONE &&
        html`
          <${Button} isBusy=${test.isBusy} onClick=${() => (save.reset(), test.run())}>
            ${t("model.test")}
          <//>
        `}
        <span class="success" role="status">
          ${test.isDone ? t("model.works") : save.isDone && t("model.saved")}
        </span>
      </div>
    </form>
  `;
}

/** An alias may work without being listed, so the present name stays among the options. */
function optionsOf(models, name) {
  const unlisted = name && !models.includes(name) ? [[name, t("model.unlisted", { name })]] : [];
  return [...unlisted, ...models.map((model) => [model, model])];
}

/** As useAction, but its outcome is shown only while the input is the one that was sent. */
function useActionOn(input, act) {
  const [state, setState] = useState({});
  const current = state.input === input ? state : {};
  async function run() {
    if (current.isBusy) return;
    const started = { input, isBusy: true };
    setState(started);
    const outcome = await act().then(
      () => ({ isDone: true }),
      (failure) => ({ failure }),
    );
    setState((now) => (now === started ? { input, ...outcome } : now));
  }
  return { ...current, run, reset: () => setState({}) };
}

/** Nothing on this computer is called until the button is pressed. */
function LocalServers({ nameOf, onChoose }) {
  const [found, setFound] = useState([]);
  const look = useAction(async () => {
    setFound(Object.entries(await send("model/local", { method: "POST" })));
  });
  const offer = ([address, models]) => html`
    <${Button} onClick=${() => onChoose(address, models)}>
      ${t("model.useLocal", { name: nameOf(address) })}
    <//>
  `;
  return html`
    <div class="actions">
      <${Button} kind="link" isBusy=${look.isBusy} onClick=${look.run}>${t("model.findLocal")}<//>
      ${found.map(offer)}
      <span class="hint" role="status">${look.isDone && !found.length && t("model.noLocal")}</span>
    </div>
    <${Problem} failure=${look.failure} />
  `;
}
