import type { Client } from "../client.js";
import { english, type Labels } from "./labels.js";

export interface CommonProps<Kinds> {
  client: Client<Kinds>;
  className?: string;
  /** Replaces any of the English words. */
  labels?: Partial<Labels>;
}

export function labelsOf<Kinds>({ labels }: CommonProps<Kinds>): Labels {
  return { ...english, ...labels };
}

export function rootClass(name: string, className = ""): string {
  return `ep ${name} ${className}`.trimEnd();
}
