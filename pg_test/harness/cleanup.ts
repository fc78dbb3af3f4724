// Whatever a helper starts ends with the scope that it was started in: a test, or else the whole file or program.

import { spawn } from "node:child_process";
import type { Socket } from "node:net";

const steps: Array<() => unknown> = [];

/** Runs `step` when the current scope ends, before those deferred earlier. */
export function defer(step: () => unknown): void {
  steps.push(step);
}

/** Opens a scope, and returns the function that ends it. */
export function openScope(): () => Promise<void> {
  const depth = steps.length;
  return () => cleanUp(depth);
}

/** Runs every deferred step, even after one fails. A program outside Vitest calls this before it exits. */
export async function cleanUp(depth = 0): Promise<void> {
  const failures: unknown[] = [];
  while (steps.length > depth) {
    try {
      await steps.pop()?.();
    } catch (failure) {
      failures.push(failure);
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** Runs a shell command if this process dies without cleaning up. Returns the function that calls that off. */
export function ifAbandoned(command: string, ...args: string[]): () => void {
  const watcher = spawn("sh", ["-c", `read -r _ || { ${command}; }`, "sh", ...args], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.unref();
  (watcher.stdin as Socket).unref();
  return () => void watcher.stdin.end("\n");
}
