import { autoUpdate, computePosition, flip, offset, shift, size } from "@floating-ui/dom";
import { useEffect, useRef, useState } from "react";
import { useBeforePaint } from "./layout.js";

const MARGIN = 8;

/** Ties a panel to its button. The browser's own popover gives the top layer, Escape and closing on a click outside. */
export function usePopover(align: "start" | "end") {
  const buttonRef = useRef<HTMLButtonElement>(null);
  const panelRef = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  // Set here and not as props, which React 18 doesn't know.
  useEffect(() => {
    const [button, panel] = [buttonRef.current, panelRef.current];
    if (!button || !panel) return;
    panel.popover = "auto";
    button.popoverTargetElement = panel;
    const onToggle = () => {
      setOpen(panel.matches(":popover-open"));
    };
    panel.addEventListener("toggle", onToggle);
    return () => {
      panel.removeEventListener("toggle", onToggle);
    };
  }, []);

  useBeforePaint(() => {
    const [button, panel] = [buttonRef.current, panelRef.current];
    if (!open || !button || !panel) return;
    return autoUpdate(button, panel, () => void place(button, panel, align));
  }, [open, align]);

  return { buttonRef, panelRef, open };
}

async function place(button: HTMLElement, panel: HTMLElement, align: "start" | "end"): Promise<void> {
  const { x, y } = await computePosition(button, panel, {
    strategy: "fixed",
    placement: `bottom-${align}`,
    middleware: [
      offset(MARGIN),
      flip({ padding: MARGIN, crossAxis: false }),
      shift({ padding: MARGIN }),
      size({
        padding: MARGIN,
        apply({ availableHeight }) {
          panel.style.setProperty("--_room", `${String(availableHeight)}px`);
        },
      }),
    ],
  });
  Object.assign(panel.style, { left: `${String(x)}px`, top: `${String(y)}px` });
}
