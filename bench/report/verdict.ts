// What a result means, in numbers and in words.

import type { Result, Target, Unit } from "../tools/bench.ts";
import { median } from "../tools/time.ts";

const digits = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const amount = (value: number, unit: Unit) => digits(value) + (unit === "/s" || unit === "%" ? unit : ` ${unit}`);

/** How many times as good as the other side we are: above 1 is better. */
export function advantage({ ours, against, unit }: Result): number {
  const ratio = against ? median(ours) / median(against.samples) : NaN;
  return unit === "/s" ? ratio : 1 / ratio;
}

/** The least advantage that meets a target, if it is a relative one. */
export function neededAdvantage(target: Target | undefined): number | undefined {
  if (!target || "atMost" in target) return undefined;
  return "times" in target ? target.times : 1 / target.within;
}

export function isMet(result: Result): boolean | undefined {
  const { target } = result;
  if (!target) return undefined;
  return "atMost" in target
    ? median(result.ours) <= target.atMost
    : advantage(result) >= Number(neededAdvantage(target));
}

export function describeRatio(result: Result): string {
  if (!result.against) return "";
  const isCost = result.target && "within" in result.target;
  return isCost ? `${digits(1 / advantage(result))}x the cost` : `${digits(advantage(result))}x`;
}

function describeTarget({ target, unit }: Result): string {
  if (!target) return "";
  if ("atMost" in target) return `at most ${amount(target.atMost, unit)}`;
  return "times" in target ? `${digits(target.times)}x` : `within ${digits(target.within)}x`;
}

export const HEADINGS = ["Work", "easy_ping", "Compared with", "Ratio", "Target", "Result"];

export function cells(result: Result): string[] {
  const { work, ours, against, unit } = result;
  const met = isMet(result);
  return [
    work,
    amount(median(ours), unit),
    against ? `${against.name}: ${amount(median(against.samples), unit)}` : "",
    describeRatio(result),
    describeTarget(result),
    met === undefined ? "" : met ? "met" : "missed",
  ];
}
