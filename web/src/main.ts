import "./aria.ts";
import { watchActivity } from "./activity.ts";
import { link, type State, state, update, viewing } from "./address.ts";
import { byId, copy, fill } from "./dom.ts";
import { showExplore } from "./explore.ts";
import { offerHelp } from "./help.ts";
import { attempt, fetched, notice } from "./notice.ts";
import { showOwnGame } from "./own-game.ts";
import { showPlay } from "./play.ts";
import { followTheme } from "./theme.ts";

const VIEWS: Record<State["view"], (signal: AbortSignal) => Promise<void>> = {
  play: showPlay,
  explore: showExplore,
  rules: showOwnGame,
  learn: async (signal) => (await fetched(import("./learn.ts"), "The course")).showLearn(signal),
};

const tabs = document.querySelectorAll<HTMLAnchorElement>("nav a");
const misereBoxes = document.querySelectorAll<HTMLInputElement>("input.misere");
const seconds = byId("seconds", "select");
const share = byId("share", "button");
const problem = byId("problem", "div");
let drawing = new AbortController();

function showSettings(): void {
  seconds.value = state.seconds;
  for (const box of misereBoxes) box.checked = state.misere;
  for (const tab of tabs) {
    const view = tab.dataset.view as State["view"];
    const isCurrent = view === state.view;
    tab.href = link(viewing(view));
    tab.ariaCurrent = isCurrent ? "page" : null;
    byId(view, "section").hidden = !isCurrent;
    if (isCurrent) document.title = `${tab.textContent} · Grundy`;
  }
}

function show(): void {
  drawing.abort();
  drawing = new AbortController();
  const { signal } = drawing;
  showSettings();
  fill(problem);
  void attempt(
    signal,
    () => VIEWS[state.view](signal),
    (failure) => fill(problem, notice(failure, show)),
  );
}

seconds.onchange = () => update({ seconds: seconds.value as State["seconds"] });
share.onclick = () => copy(location.href, share);
addEventListener("statechange", show);
addEventListener("staterecord", showSettings);
followTheme();
offerHelp();
watchActivity();
show();
