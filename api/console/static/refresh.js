// Pages come whole from the server. This fetches the one that is shown again, and morphs it in.
import { morphChildren } from "./morph.js";

export const RETRY = 2000;
// On a large screen, some places must be left for new branches.
const MOST_IN_VIEW = 16;

export const byId = (id) => document.getElementById(id);
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
export const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
export const problemOn = (page, response) =>
  page.getElementById("problem")?.textContent ?? `The server answered ${response.status}.`;

// It differs for each token, and tells nothing of it. A person's outlasts a session, so their drafts do.
export function userOf(page) {
  const form = page.getElementById("sign-out");
  return form?.dataset.person ?? form?.elements.csrf.value;
}

const isTyping = () => document.activeElement?.form?.dataset.draft && document.activeElement.value;

let isSigningOut = false;
byId("sign-out")?.addEventListener("submit", () => (isSigningOut = true));

export async function fetchPage(url) {
  const response = await fetch(url).catch(() => Promise.reject(new Error("The server did not answer.")));
  const page = await parse(response);
  // The way by the issuer leaves this page for a moment, which can wait until a note is written.
  if (page.getElementById("renewing") && isTyping()) {
    throw new Error("Load it again to renew your sign-in. What you have typed is kept.");
  }
  // Someone signed out, or signed in as another, in another tab.
  const isAnothers = response.redirected || (response.ok && userOf(page) !== userOf(document));
  if (isAnothers && !isSigningOut) location.reload();
  if (!response.ok || response.redirected) throw new Error(problemOn(page, response));
  return page;
}

// However often it is asked, one run is under way, and one more follows the last request.
export function oneAtATime(work) {
  let isWanted = false;
  let running = null;
  return () => {
    isWanted = true;
    running ??= (async () => {
      while (isWanted) {
        isWanted = false;
        await work();
      }
      running = null;
    })();
    return running;
  };
}

// The slider moves ahead of the address bar, which browsers refuse to rewrite many times a second.
export const shown = { url: new URL(location.href), isCurrent: true };

// Tells the server what the reader has opened or is looking at, so that news does not displace it.
function withPins(url) {
  const isOnScreen = ({ top, bottom }) => bottom > 0 && top < innerHeight;
  const inUse = document.querySelectorAll("[data-pin]:is([open], :has([open]))");
  const inView = [...document.querySelectorAll("article[data-pin]")].filter((one) => isOnScreen(one.getBoundingClientRect()));
  const pins = [...inUse, ...inView.slice(0, MOST_IN_VIEW)].map((one) => one.dataset.pin);
  const pinned = new URL(url);
  if (pins.length) pinned.searchParams.set("pin", pins);
  return pinned;
}

export const refresh = oneAtATime(async () => {
  try {
    morphChildren(byId("main"), (await fetchPage(withPins(shown.url))).getElementById("main"));
    shown.isCurrent = true;
    document.dispatchEvent(new Event("refreshed"));
  } catch (error) {
    shown.isCurrent = false;
    byId("trouble").textContent = `This page could not be brought up to date. ${error.message}`;
  }
  byId("trouble").hidden = shown.isCurrent;
});
