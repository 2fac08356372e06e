// A verification speaks only for what was read before it. Whenever the page has read the store
// again, the banner says so until the next one is in.
import { fetchPage, oneAtATime, pause } from "./refresh.js";

export function keepVerified(place) {
  let reads = 0;
  const verify = oneAtATime(async () => {
    const [covered, began] = [reads, performance.now()];
    try {
      place.replaceChildren(...(await fetchPage(place.dataset.verify)).getElementById("verification").childNodes);
    } catch (error) {
      place.querySelector("p").className = "banner partial";
      place.querySelector("p").textContent = `Not verified. ${error.message}`;
    }
    place.classList.toggle("stale", covered !== reads);
    await pause(1000 + 5 * (performance.now() - began));
  });
  document.addEventListener("refreshed", () => {
    reads += 1;
    place.classList.add("stale");
    verify();
  });
  document.addEventListener("visibilitychange", () => document.hidden || verify());
  place.querySelector("p").textContent = "Verifying…";
  verify();
}
