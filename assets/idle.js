// A Streamlit component that shows nothing, and reports once that the user has paused.

const PAUSE_MS = 1500;
const ACTIVITY = ["pointermove", "pointerdown", "keydown", "wheel"];

export default function mount({ setTriggerValue }) {
  const listening = new AbortController();
  let timer;
  const stop = () => (clearTimeout(timer), listening.abort());
  const restart = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (stop(), setTriggerValue("paused", true)), PAUSE_MS);
  };
  for (const type of ACTIVITY) addEventListener(type, restart, { capture: true, passive: true, signal: listening.signal });
  restart();
  return stop;
}
