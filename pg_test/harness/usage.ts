// What a process uses, as Linux reports it.

import { readFileSync } from "node:fs";
import { run, unprivileged } from "./system.ts";

const TICKS_PER_SECOND = 100;

/** RssAnon is private memory, so it leaves out shared buffers and code. VmHWM is the most that was ever resident. */
export function megabytes(pid: number | undefined, field: "RssAnon" | "VmHWM" | "VmSize" = "RssAnon"): number {
  const kilobytes = readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1];
  return Number(kilobytes) / 1024;
}

/** CPU seconds used by a process and by those of its children that have exited. */
export function cpuSeconds(pid: number): number {
  const afterName = readFileSync(`/proc/${pid}/stat`, "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return afterName.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

/** The same cap as ulimit -v, which leaves the process `room` more bytes. */
export async function capMemory(pid: number, room: number): Promise<void> {
  await run("prlimit", [`--pid=${pid}`, `--as=${megabytes(pid, "VmSize") * 2 ** 20 + room}`], unprivileged);
}
