// Text enters the page only as text nodes, never as markup.

export type Child = Node | string | false | null | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(label: string, action: () => void, className = ""): HTMLButtonElement {
  return Object.assign(element("button", className, label), { type: "button", onclick: action });
}

export function anchor(href: string, className: string, ...children: Child[]): HTMLAnchorElement {
  return Object.assign(element("a", className, ...children), { href });
}

export function byId<Tag extends keyof HTMLElementTagNameMap>(
  id: string,
  tag: Tag,
): HTMLElementTagNameMap[Tag] {
  const found = document.querySelector<HTMLElementTagNameMap[Tag]>(`${tag}#${id}`);
  if (!found) throw new Error(`the page has no ${tag}#${id}`);
  return found;
}

/** The element of this class within `root`. */
export function within<Tag extends keyof HTMLElementTagNameMap>(
  root: ParentNode,
  className: string,
  tag: Tag,
): HTMLElementTagNameMap[Tag] {
  const found = root.querySelector<HTMLElementTagNameMap[Tag]>(`${tag}.${className}`);
  if (!found) throw new Error(`the page has no ${tag}.${className}`);
  return found;
}

/** As an image, an SVG can run nothing. */
export function svgImage(svg: string, alt: string): HTMLImageElement {
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return Object.assign(element("img", "drawing"), { src, alt });
}

export function onSubmit(form: HTMLFormElement, action: () => void): void {
  form.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

/** Copies the text, and says on the button whether the browser allowed that. */
export async function copy(text: string, pressed: HTMLButtonElement): Promise<void> {
  pressed.dataset.label ??= pressed.textContent;
  try {
    await navigator.clipboard.writeText(text);
    pressed.textContent = "Copied";
  } catch {
    pressed.textContent = "Copy it by hand";
  }
  setTimeout(() => fill(pressed, pressed.dataset.label), 1500);
}

/** Hands the text to the browser as a file to keep. */
export function save(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(anchor(href, ""), { download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let isPointerDown = false;
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    isPointerDown = type === "pointerdown";
  });
}

/** Runs the action once the click that is under way, if any, has had its effect. */
export function afterAnyClick(action: () => void): void {
  if (isPointerDown) addEventListener("pointerup", () => setTimeout(action), { once: true });
  else setTimeout(action);
}
