// Pages come whole from the server. This only fetches one again and swaps in the parts that changed.
"use strict";

const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

async function fetchPage(url) {
  const response = await fetch(url);
  if (response.redirected) location.reload();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(page.getElementById("problem")?.textContent ?? response.statusText);
  return page;
}

// What the server last sent for each part, so that one in which someone is typing is left alone.
const served = new Map([...document.querySelectorAll("[data-swap]")].map((part) => [part.id, part.outerHTML]));

function swapIn(page) {
  for (const fresh of page.querySelectorAll("[data-swap]")) {
    if (served.get(fresh.id) === fresh.outerHTML) continue;
    served.set(fresh.id, fresh.outerHTML);
    const part = byId(fresh.id);
    const focused = part.contains(document.activeElement) && document.activeElement.closest("details")?.id;
    for (const open of part.querySelectorAll("details[open]")) page.getElementById(open.id)?.setAttribute("open", "");
    for (const { name } of [...part.attributes]) if (!fresh.hasAttribute(name)) part.removeAttribute(name);
    for (const { name, value } of fresh.attributes) part.setAttribute(name, value);
    part.replaceChildren(...fresh.childNodes);
    if (focused) byId(focused)?.querySelector("summary").focus({ preventScroll: true });
  }
}

// However often it is asked, one request is under way, and the last wish is the one that is met.
function refresher(rest, afterwards = () => {}) {
  let wanted = null;
  let isBusy = false;
  return async (url) => {
    wanted = url;
    if (isBusy) return;
    isBusy = true;
    while (wanted) {
      const [next, began] = [wanted, performance.now()];
      wanted = null;
      try {
        swapIn(await fetchPage(next));
        byId("trouble").hidden = true;
        afterwards();
      } catch (error) {
        byId("trouble").textContent = `This page could not be brought up to date. ${error.message}`;
        byId("trouble").hidden = false;
      }
      await pause(rest(performance.now() - began));
    }
    isBusy = false;
  };
}

function travelThroughTime(slider) {
  const growWithTheContext = () => {
    if (slider.max === byId("extent").dataset.events) return;
    slider.max = byId("extent").dataset.events;
    verify(byId("verification"));
  };
  const show = refresher(() => 0, growWithTheContext);
  let addressing;
  const go = () => {
    const url = `${slider.dataset.page}&at=${slider.value}`;
    // Browsers refuse to rewrite the address many times a second.
    clearTimeout(addressing);
    addressing = setTimeout(() => history.replaceState(null, "", url), 100);
    show(url);
  };
  const step = (by) => {
    slider.value = Number(slider.value) + by;
    go();
  };
  slider.addEventListener("input", go);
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

function followNews(facts) {
  // A long task is read whole each time, so the rest grows with it.
  const refresh = refresher((took) => 200 + 2 * took);
  let source = null;
  const listen = () => {
    source?.close();
    // A browser has only six connections to a server, so a hidden tab gives its own back.
    if (document.hidden || !facts.dataset.news) return;
    source = new EventSource(facts.dataset.news);
    source.onmessage = () => refresh(location.href);
    source.onerror = async () => {
      source.close();
      await refresh(location.href);
      setTimeout(listen, 2000);
    };
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}

async function verify(place) {
  const banner = place.querySelector("p");
  banner.className = "banner";
  banner.textContent = "Verifying…";
  try {
    place.replaceChildren(...(await fetchPage(place.dataset.load)).getElementById(place.id).childNodes);
  } catch (error) {
    banner.textContent = `Not verified. ${error.message}`;
  }
}

// A link may carry a token after #, which browsers never send to a server.
const token = new URLSearchParams(location.hash.slice(1)).get("token");
if (token) history.replaceState(null, "", location.pathname + location.search);
if (token && byId("sign-in")) {
  byId("sign-in").elements.token.value = token;
  byId("sign-in").submit();
}
if (byId("position")) travelThroughTime(byId("position"));
if (byId("facts")) followNews(byId("facts"));
document.querySelectorAll("[data-load]").forEach(verify);
document.querySelector("[data-print]")?.addEventListener("click", () => print());
// A double click must not add a note twice.
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || !event.submitter) return;
  event.submitter.disabled = true;
  setTimeout(() => (event.submitter.disabled = false), 3000);
});
