// The slider and the arrow keys, which move a context's page through its events.
import { byId, refresh, shown } from "./refresh.js";

export function travelThroughTime(slider) {
  let addressing;
  const isNow = () => !shown.url.searchParams.has("at") && !shown.url.searchParams.has("time");
  const go = () => {
    const asked = shown.url.searchParams;
    asked.delete("time");
    if (slider.value === slider.max) asked.delete("at");
    else asked.set("at", slider.value);
    clearTimeout(addressing);
    addressing = setTimeout(() => history.replaceState(null, "", shown.url), 100);
    // An earlier moment has less to show, and a page that shrinks would scroll by itself.
    byId("main").style.minHeight = `${byId("main").offsetHeight}px`;
    refresh();
  };
  const step = (by) => {
    slider.value = Number(slider.value) + by;
    go();
  };
  slider.addEventListener("input", go);
  document.addEventListener("refreshed", () => {
    if (isNow()) slider.value = slider.max;
  });
  for (const button of document.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  }
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isTyping = event.target !== slider && event.target.matches("input, textarea, select");
    if (!by || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    step(event.shiftKey ? by * 10 : by);
  });
}
