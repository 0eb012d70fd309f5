// Light or dark: as the system says, until the button is pressed.

import { byId } from "./dom.ts";
import { keep, recall } from "./storage.ts";

export function followTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const toggle = byId("theme", "button");
  const apply = (theme = recall("theme") ?? (system.matches ? "dark" : "light")) => {
    document.documentElement.dataset.theme = theme;
    toggle.ariaPressed = String(theme === "dark");
    dispatchEvent(new Event("themechange"));
  };
  system.onchange = () => apply();
  toggle.onclick = () => {
    const theme = toggle.ariaPressed === "true" ? "light" : "dark";
    keep("theme", theme);
    apply(theme);
  };
  apply();
}
