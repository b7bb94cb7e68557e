import { newId } from "./api.js";
import { createContext, useContext, useEffect, useMemo, useRef, useState } from "./view.js";

/** What DescribeSetup said, with `standalone` and `refresh`. `model` is undefined until it is known. */
export const Setup = createContext();
export const useSetup = () => useContext(Setup);

/** Loads something when its inputs change. The last value stays until the next one comes. */
export function useLoad(load, inputs = []) {
  const [state, setState] = useState({ isLoading: true });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let isWanted = true;
    setState(({ value }) => ({ value, isLoading: true }));
    load().then(
      (value) => isWanted && setState({ value }),
      (failure) => isWanted && setState(({ value }) => ({ value, failure })),
    );
    return () => (isWanted = false);
  }, [...inputs, attempt]);
  return { ...state, reload: () => setAttempt((count) => count + 1) };
}

/** Something that the user sets off: `run` does it once at a time, and keeps its failure. */
export function useAction(act) {
  const [state, setState] = useState({});
  const isRunning = useRef(false);
  async function run(...given) {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await act(...given);
      setState({ isDone: true });
    } catch (failure) {
      setState({ failure });
    } finally {
      isRunning.current = false;
    }
  }
  const submit = (event) => {
    event.preventDefault();
    run();
  };
  return { ...state, run, submit, reset: () => setState({}) };
}

/** Text that the user is typing, which outlives a reload and goes when the tab is closed. */
export function useDraft(name, initial = "") {
  const key = `draft:${name}`;
  const [, redraw] = useState();
  function keep(text) {
    if (text === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
    redraw({});
  }
  return [sessionStorage.getItem(key) ?? initial, keep];
}

const forms = new Map();

/** The key under which a Source of files holds what they replaced. It is never sent. */
export const REPLACED = Symbol("replaced");

const withoutFiles = (_, value) =>
  value?.file instanceof File || value?.parts ? value[REPLACED] : value;

/**
 * A form's values, which outlive a visit to another screen and, but for files, a reload.
 * `update` takes the changes, or a function from the latest values to them.
 * `bind` gives the props that tie an input to one field.
 */
export function useForm(name, blank, given) {
  const key = `form:${name}`;
  const [values, setValues] = useState(() => {
    const kept = forms.get(name) ?? JSON.parse(sessionStorage.getItem(key));
    return forms.set(name, { ...blank, ...kept, ...given }).get(name);
  });
  function update(changes) {
    const latest = forms.get(name);
    const changed = typeof changes === "function" ? changes(latest) : changes;
    setValues(forms.set(name, { ...latest, ...changed }).get(name));
    sessionStorage.setItem(key, JSON.stringify(forms.get(name), withoutFiles));
  }
  const bind = (field) => ({ value: values[field], onValue: (value) => update({ [field]: value }) });
  return [values, update, bind];
}

/** An id that changes only with the inputs, so that a retry after a lost reply is no new request. */
export const useRequestId = (inputs) => useMemo(newId, inputs);

export function useTitle(title) {
  useEffect(() => {
    document.title = title ? `${title} · Tailorbird` : "Tailorbird";
  }, [title]);
}

export function useListener(target, name, listener) {
  const latest = useRef();
  latest.current = listener;
  useEffect(() => {
    const listen = (event) => latest.current(event);
    target.addEventListener(name, listen);
    return () => target.removeEventListener(name, listen);
  }, []);
}

export function go(path) {
  location.hash = `#/${path}`;
}

/** Safari ends a composition just before the Enter that confirms it, and marks that key as 229. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
