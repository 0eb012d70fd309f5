// What the browser keeps between visits. It may refuse, and then the page works on without it.

/** `unsettled` is typing that the address does not hold yet, and belongs to one tab. */
type Key = "theme" | "rules" | "edges" | "unsettled";

function place(key: Key): Storage {
  return key === "unsettled" ? sessionStorage : localStorage;
}

export function recall(key: Key): string | null {
  try {
    return place(key).getItem(`grundy.${key}`);
  } catch {
    return null;
  }
}

export function keep(key: Key, text: string | null): void {
  try {
    if (text === null) place(key).removeItem(`grundy.${key}`);
    else place(key).setItem(`grundy.${key}`, text);
  } catch {
    // The address still holds the work.
  }
}
