// The slider and the arrow keys, which move a context's page through its events.
import { RETRY, byId, refresh, shown } from "./refresh.js";

export function travelThroughTime(slider) {
  let addressing;
  let retry;
  const show = async () => {
    await refresh();
    clearTimeout(retry);
    if (!shown.isCurrent) retry = setTimeout(show, RETRY);
  };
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
    show();
  };
  const step = (by) => {
    slider.value = Number(slider.value) + by;
    go();
  };
  slider.addEventListener("input", go);
  // Back and Forward stay on this page where a link led to a place on it.
  addEventListener("popstate", async () => {
    if (location.search === shown.url.search) return;
    shown.url = new URL(location.href);
    await show();
    slider.value = slider.defaultValue;
  });
  document.addEventListener("refreshed", () => {
    if (isNow()) slider.value = slider.max;
  });
  for (const button of document.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  }
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target !== slider && hasItsOwnUse(event)) return;
    event.preventDefault();
    step(event.shiftKey ? by * 10 : by);
  });
}

function hasItsOwnUse({ target, shiftKey }) {
  const scrolls = target !== document.body && target.scrollWidth > target.clientWidth;
  return scrolls || target.matches("input, textarea, select") || (shiftKey && !getSelection().isCollapsed);
}
