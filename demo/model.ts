// What the server and the page both know.

export const PEOPLE = { alice: "Alice", dana: "Dana", kenji: "Kenji", priya: "Priya" };
export type Person = keyof typeof PEOPLE;

export type ActionName = "comment" | "like" | "assign" | "invoice";

export interface Action {
  actor: Person;
  recipient: Person;
  text: string;
  rollBack: boolean;
}

export interface Mail {
  id: number;
  to: string[];
  from: string;
  subject: string;
  html: string;
}
