import { useEffect, useLayoutEffect } from "react";

/** `useLayoutEffect`, without the warning that React 18 prints for it on a server. */
export const useBeforePaint = "document" in globalThis ? useLayoutEffect : useEffect;
