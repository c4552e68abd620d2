const ITEMS = 'li, tr, article, .badge';
const REGIONS = 'section, .card, main';

/** Where the focus may go from an element, best first: the item around it, the next ones, the previous ones, the region. */
function successorsOf(element: Element | null): Element[] {
  if (!element) return [];
  const outer = successorsOf(element.parentElement);
  if (element.matches(REGIONS)) return [element, ...outer];
  if (!element.matches(ITEMS)) return outer;
  const items = [...(element.parentElement?.children ?? [])].filter((sibling) => sibling.matches(ITEMS));
  const at = items.indexOf(element);
  return [...items.slice(at), ...items.slice(0, at).reverse(), ...outer];
}

/** A row takes the focus itself, since a key that is still held would press a button in it. */
function focus(element: HTMLElement): void {
  if (element.tabIndex < 0) {
    element.tabIndex = -1;
    element.addEventListener('blur', () => element.removeAttribute('tabindex'), { once: true });
  }
  element.focus({ preventScroll: true });
}

/** When what has the focus is removed, as a deleted row is, hands it to a neighbour or else to the region around it. */
export function keepFocus(): void {
  let focused: Element | undefined;
  let successors: Element[] = [];
  document.addEventListener('focusin', ({ target }) => {
    focused = target as Element;
    // Menus and modals stand outside the page, and the focus returns to what opened them.
    if (focused.closest('main')) successors = [focused, ...successorsOf(focused)];
  });
  new MutationObserver(() => {
    const isLost = focused?.isConnected === false && document.activeElement === document.body;
    if (!isLost || document.querySelector('.modal')) return;
    const successor = successors.find(({ isConnected }) => isConnected);
    if (successor instanceof HTMLElement) focus(successor);
  }).observe(document.body, { childList: true, subtree: true });
}
