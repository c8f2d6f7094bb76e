// Everything on the page is built with these, so text never becomes markup.

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function swatch(colour: string): HTMLElement {
  const made = element('span', { className: 'swatch' });
  made.style.backgroundColor = colour;
  return made;
}

/** Shows something that is otherwise clear, and fades it out. */
export function flash(node: HTMLElement, ms: number): void {
  node.animate([{ opacity: 1 }, { opacity: 0 }], { duration: ms, easing: 'ease-in' });
}

/** The children of a `dl`. */
export function definitions(rows: [term: (Node | string)[], meaning: string][]): HTMLElement[] {
  return rows.flatMap(([term, meaning]) => [
    element('dt', {}, ...term),
    element('dd', {}, meaning),
  ]);
}
