import { sendFormsInPlace } from "./forms.js";
import { followNews } from "./live.js";
import { byId } from "./refresh.js";
import { travelThroughTime } from "./time_travel.js";
import { keepVerified } from "./verification.js";

// A link may carry a token after #, which browsers never send to a server. It signs in from any
// page, whoever was signed in before.
function signInByLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  const here = location.pathname + location.search;
  history.replaceState(null, "", here);
  const action = byId("sign-in")?.action ?? `/console/sign-in?${new URLSearchParams({ next: here })}`;
  const form = Object.assign(document.createElement("form"), { action, method: "post", hidden: true });
  form.append(Object.assign(document.createElement("input"), { name: "token", value: token }));
  document.body.append(form);
  form.submit();
  return true;
}

addEventListener("hashchange", signInByLink);
if (!signInByLink()) {
  // Drafts end with the session, also where it was ended in another tab.
  if (byId("sign-in")) sessionStorage.clear();
  document.querySelector("[data-print]")?.addEventListener("click", () => print());
  document.querySelectorAll("[data-verify]").forEach(keepVerified);
  if (byId("position")) travelThroughTime(byId("position"));
  if (byId("live")) followNews();
  sendFormsInPlace();
}
