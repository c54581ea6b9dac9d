// A range input that reports during the drag, which st.slider does not.
const PATIENCE_MS = 400;
const AT_REST_MS = 200;

export default function ({ parentElement, data, setStateValue }) {
  const input = parentElement.querySelector("input");
  const output = parentElement.querySelector("output");
  const state = (input.state ??= { sent: data.value, waiting: false, fresh: true });
  if (state.fresh) input.value = data.value;

  // A link may hold a value between two steps, which the input would round.
  const current = () => (state.fresh ? data.value : input.valueAsNumber);
  const show = () => (output.textContent = current().toFixed(2));

  // One value is under way at a time, so a slow step never builds a queue.
  const send = () => {
    if (state.waiting || current() === state.sent) return;
    state.waiting = true;
    state.sent = current();
    state.timer = setTimeout(release, PATIENCE_MS);
    setStateValue("value", state.sent);
  };
  const release = () => {
    clearTimeout(state.timer);
    state.waiting = false;
    if (data.live || !state.dragging) send();
  };

  // Replacing the address keeps a drag out of the browser's history. It waits until the slider
  // rests, because browsers are slow at it and limit how often it may be done.
  const remember = () => {
    clearTimeout(state.resting);
    state.resting = setTimeout(() => {
      const url = new URL(window.location.href);
      if (!input.isConnected || url.searchParams.get("strength") === String(current())) return;
      url.searchParams.set("strength", current());
      window.history.replaceState(window.history.state, "", url);
    }, AT_REST_MS);
  };

  input.oninput = () => {
    state.fresh = false;
    state.dragging = true;
    show();
    if (data.live) send();
  };
  input.onchange = () => {
    state.fresh = state.dragging = false;
    remember();
    send();
  };

  show();
  if (state.waiting && data.value === state.sent) release();
  if (!state.dragging) remember();
}
