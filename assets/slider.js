// A range input that reports during the drag, which st.slider does not.
const PATIENCE_MS = 400;
const AT_REST_MS = 200;

export default function ({ parentElement, data, setStateValue }) {
  const input = parentElement.querySelector("input");
  const output = parentElement.querySelector("output");
  const state = (input.state ??= {});
  // A link, or Back and Forward, overrules the thumb.
  if (state.links !== data.links) {
    input.value = data.value;
    Object.assign(state, { links: data.links, sent: data.value, waiting: false });
  }
  const show = () => (output.textContent = input.valueAsNumber.toFixed(2));

  // One value is under way at a time, so a slow step never builds a queue.
  const send = () => {
    if (state.waiting || input.valueAsNumber === state.sent) return;
    state.waiting = true;
    state.sent = input.valueAsNumber;
    state.timer = setTimeout(release, PATIENCE_MS);
    // The time makes it count as a change even if a link has overruled this very value.
    setStateValue("report", { value: state.sent, time: Date.now() });
  };
  const release = () => {
    clearTimeout(state.timer);
    state.waiting = false;
    if (data.live || !state.dragging) send();
  };

  // Replacing the address keeps a drag out of the browser's history. Browsers are slow at it and
  // limit how often it may be done, so it waits until the slider rests or the user turns away.
  const remember = () => {
    state.pending?.abort();
    const pending = (state.pending = new AbortController());
    const write = () => {
      if (pending.signal.aborted || !input.isConnected) return pending.abort();
      pending.abort();
      const url = new URL(location.href);
      if (url.searchParams.get("strength") === input.value) return;
      url.searchParams.set("strength", input.value);
      history.replaceState(history.state, "", url);
    };
    const until = { capture: true, signal: pending.signal };
    for (const name of ["pointerdown", "keydown"])
      addEventListener(name, (event) => event.composedPath().includes(input) || write(), until);
    addEventListener("popstate", () => pending.abort(), until);
    setTimeout(write, AT_REST_MS);
  };

  input.oninput = () => {
    state.dragging = true;
    show();
    if (data.live) send();
  };
  input.onchange = () => {
    state.dragging = false;
    remember();
    send();
  };

  show();
  if (state.waiting && data.value === state.sent) release();
  if (!state.dragging) remember();
}
