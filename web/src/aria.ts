// Firefox before 119 does not reflect these properties as attributes, which the styles read.

for (const name of ["role", "ariaBusy", "ariaCurrent", "ariaLabel", "ariaLive", "ariaPressed"]) {
  if (name in Element.prototype) continue;
  const attribute = name.replace("aria", "aria-").toLowerCase();
  Object.defineProperty(Element.prototype, name, {
    get(this: Element) {
      return this.getAttribute(attribute);
    },
    set(this: Element, value: string | null) {
      if (value === null) this.removeAttribute(attribute);
      else this.setAttribute(attribute, value);
    },
  });
}
