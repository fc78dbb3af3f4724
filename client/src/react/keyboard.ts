import { type FocusEvent, type KeyboardEvent, useRef } from "react";
import { useBeforePaint } from "./layout.js";

/** Props for the element around the rows: arrow keys move between them, and focus survives the loss of its row. */
export function useRowFocus() {
  const ref = useRef<HTMLDivElement>(null);
  const focused = useRef<{ element: Element; row: number }>(undefined);
  const titles = () => [...(ref.current?.querySelectorAll<HTMLElement>(".ep-title") ?? [])];
  // Below the rows, on "Show older", counts as the row that comes next.
  const rowOf = (element: Element) => {
    const row = titles().findIndex((title) => title.closest(".ep-row")?.contains(element));
    return row < 0 && element !== ref.current ? titles().length : row;
  };

  useBeforePaint(() => {
    if (!focused.current || focused.current.element.isConnected) return;
    const { row } = focused.current;
    focused.current = undefined;
    if (document.activeElement === document.body)
      (titles()[row] ?? titles().at(-1) ?? ref.current)?.focus({ preventScroll: true });
  });

  return {
    ref,
    tabIndex: -1,
    onFocus({ target }: FocusEvent) {
      focused.current = { element: target, row: rowOf(target) };
    },
    onKeyDown(event: KeyboardEvent) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || !(event.target instanceof HTMLElement) || !event.target.matches("a, button, .ep-scroll")) return;
      event.preventDefault();
      titles()[rowOf(event.target) + step]?.focus();
    },
  };
}
