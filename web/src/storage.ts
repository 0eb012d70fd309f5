// What the browser keeps between visits. It may refuse, and then the page works on without it.

type Key = "theme" | "rules" | "edges";

export function recall(key: Key): string | null {
  try {
    return localStorage.getItem(`grundy.${key}`);
  } catch {
    return null;
  }
}

export function keep(key: Key, text: string): void {
  try {
    localStorage.setItem(`grundy.${key}`, text);
  } catch {
    // The address still holds the work.
  }
}
