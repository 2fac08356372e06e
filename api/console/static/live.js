// Refreshes the page whenever the server says that it has changed.
import { RETRY, byId, oneAtATime, pause, refresh, shown } from "./refresh.js";

export function followNews() {
  let source = null;
  let isLost = false;
  let retry;
  const indicate = () => {
    byId("live").classList.toggle("lost", isLost);
    byId("live").textContent = isLost ? "Not live: reconnecting" : "Live";
  };
  const lose = () => {
    source.close();
    isLost = true;
    indicate();
    clearTimeout(retry);
    retry = setTimeout(() => refresh().then(listen), RETRY);
  };
  const catchUp = oneAtATime(async () => {
    const began = performance.now();
    await refresh();
    if (!shown.isCurrent) lose();
    // A long context is read whole each time, so the rest grows with it.
    await pause(200 + 2 * (performance.now() - began));
  });
  const listen = () => {
    source?.close();
    // A browser has only six connections to a server, so a hidden tab gives its own back.
    if (document.hidden) return;
    source = new EventSource(byId("live").dataset.news);
    source.onopen = () => {
      isLost = false;
      indicate();
    };
    source.onmessage = catchUp;
    source.onerror = lose;
  };
  document.addEventListener("visibilitychange", listen);
  document.addEventListener("refreshed", indicate);
  listen();
}
