// The “?” buttons, each of which opens one topic of the page's help.

import { link, viewing } from "./address.ts";
import { byId, element } from "./dom.ts";

const dialog = byId("help", "dialog");

export function helpButton(topic: string, label: string): HTMLButtonElement {
  const made = Object.assign(element("button", "help", "?"), { type: "button", ariaLabel: label });
  made.dataset.help = topic;
  return made;
}

export function offerHelp(): void {
  addEventListener("click", ({ target }) => {
    const topic = target instanceof HTMLElement && target.dataset.help;
    if (!topic) return;
    for (const part of dialog.querySelectorAll<HTMLElement>("[data-topic]"))
      part.hidden = part.dataset.topic !== topic;
    for (const lesson of dialog.querySelectorAll("a"))
      lesson.href = link({ ...viewing("learn"), section: lesson.dataset.section ?? "" });
    dialog.showModal();
  });
  dialog.onclick = ({ target }) => {
    if (target instanceof Element && target.matches("dialog, a, button")) dialog.close();
  };
}
