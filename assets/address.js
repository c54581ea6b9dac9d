// Keeps the address equal to the view. The server reads it only on arrival, Back and Forward.
const AT_REST_MS = 200;
const TYPING_PAUSE_MS = 800;
const REPORT_MS = 250;
const RETRY_MS = 3000;
const BY_LINK = "by-link";

// Makes Streamlit send the address to the server, as after Back.
const announceAddress = () => dispatchEvent(new PopStateEvent("popstate"));

// Only we add to the history. Streamlit would, whenever it answers for a page that has been left.
const pushState = History.prototype.pushState.bind(history, {}, "");
const replaceState = History.prototype.replaceState.bind(history, {}, "");
history.pushState = () => {};

const pageLink = (event) => event.target.closest?.("a.bias-page");
const inThisTab = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

// The mark tells the server to keep its view, which may be newer than any address.
function followLinks(state) {
  const renew = (event) => {
    if (pageLink(event)) pageLink(event).search = state.carried;
  };
  for (const name of ["pointerover", "pointerdown", "focusin"]) addEventListener(name, renew);
  addEventListener("click", (event) => {
    const link = pageLink(event);
    if (!link || !inThisTab(event)) return;
    event.preventDefault();
    if (link.pathname === location.pathname) return;
    state.flush();
    pushState(`${link.pathname}?${BY_LINK}=1`);
    announceAddress();
    replaceState(link.href);
  });
}

// Streamlit's boxes report their text only on Enter or Ctrl+Enter, or when they lose the focus.
function saveTextBoxes() {
  let timer, typedIn, reportedAt = -Infinity;
  const reported = () => {
    clearTimeout(timer);
    [typedIn, reportedAt] = [null, performance.now()];
  };
  const save = () => {
    const press = { key: "Enter", keyCode: 13, ctrlKey: true, bubbles: true };
    if (typedIn?.tagName === "TEXTAREA") typedIn.dispatchEvent(new KeyboardEvent("keydown", press));
    else typedIn?.blur();
    reported();
  };
  addEventListener("input", ({ target }) => {
    if (!target.closest(".stTextArea, .stTextInput, .stNumberInput")) return;
    clearTimeout(timer);
    typedIn = target;
    if (target.tagName === "TEXTAREA") timer = setTimeout(save, TYPING_PAUSE_MS);
  });
  addEventListener("focusout", ({ target }) => target === typedIn && reported());
  addEventListener("keydown", ({ target, key }) => {
    if (target === typedIn && target.tagName === "INPUT" && key === "Enter") reported();
  });
  addEventListener("beforeunload", () => document.activeElement?.blur());
  // The report leaves a moment later, and a change of page that overtakes it would drop it.
  const holdBack = (event, repeat) => {
    if (!event.isTrusted || (!typedIn && performance.now() - reportedAt > REPORT_MS)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    save();
    setTimeout(repeat, REPORT_MS);
  };
  const onClick = (event) => {
    const link = pageLink(event);
    if (link && inThisTab(event)) holdBack(event, () => link.click());
  };
  addEventListener("click", onClick, { capture: true });
  addEventListener("popstate", (event) => holdBack(event, announceAddress), { capture: true });
}

function start(data) {
  const state = { session: data.session, steps: data.steps, arrivals: 0, outdated: 0 };
  state.flush = () => {
    clearTimeout(state.timer);
    state.pending?.();
    state.pending = null;
  };
  // After Back, whatever the server sent for the view that was left must not be written.
  const onHistory = () => {
    state.pending = null;
    if (location.hash || new URLSearchParams(location.search).has(BY_LINK)) return;
    state.outdated = state.arrivals;
    // Streamlit forgets a Back if another request follows before it has begun.
    clearTimeout(state.retry);
    state.retry = setTimeout(() => state.arrivals > state.outdated || announceAddress(), RETRY_MS);
  };
  addEventListener("popstate", onHistory, { capture: true });
  addEventListener("pointerdown", state.flush, { capture: true });
  saveTextBoxes();
  followLinks(state);
  return state;
}

export default function ({ data }) {
  document.documentElement.lang = data.language;
  const state = (window.biasCoreAddress ??= start(data));
  state.carried = data.carried;
  if (state.session !== data.session) {
    // A restarted server was told the address that Streamlit last saw. This makes it look again.
    state.flush();
    Object.assign(state, { session: data.session, steps: data.steps, arrivals: data.arrivals });
    announceAddress();
  }
  if (data.arrivals <= state.outdated || data.steps < state.steps) return;

  const path = location.pathname;
  const address = path + (data.query && `?${data.query}`);
  const write = (change) => {
    if (path === location.pathname && address !== path + location.search) change(address);
  };
  const isStep = data.steps > state.steps && data.arrivals === state.arrivals;
  const isSamePlace = data.page === state.page && data.arrivals === state.arrivals;
  Object.assign(state, { steps: data.steps, arrivals: data.arrivals, page: data.page });
  if (isStep) {
    state.flush();
    write(pushState);
  } else {
    // Browsers are slow at this and limit how often it may be done, so it waits for the slider.
    clearTimeout(state.timer);
    state.pending = () => write(replaceState);
    if (isSamePlace) state.timer = setTimeout(state.flush, AT_REST_MS);
    else state.flush();
  }
}
