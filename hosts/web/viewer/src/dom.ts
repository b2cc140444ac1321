/** Finding and making elements. A text from a file only ever becomes a text node. */

export function byId<T extends Element = HTMLElement>(id: string): T {
  return document.getElementById(id) as Element as T;
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function fill(parent: Element, children: Iterable<Node>): void {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

/** Each option's value is its index. */
export function setOptions(select: HTMLSelectElement, labels: readonly string[]): void {
  fill(
    select,
    labels.map((label, index) => new Option(label, String(index))),
  );
}

/** Leaves the page alone if the text is the same. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function isPressed(button: Element): boolean {
  return button.getAttribute("aria-pressed") === "true";
}

export function toggle(button: Element): boolean {
  button.setAttribute("aria-pressed", String(!isPressed(button)));
  return isPressed(button);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Whether a key is free to be a shortcut: it is not being typed, and is not the browser's. */
export function isShortcut(event: KeyboardEvent): boolean {
  const isTyped = event.target instanceof Element && event.target.matches("input[type=search], select");
  return !isTyped && !event.ctrlKey && !event.metaKey && !event.altKey;
}
