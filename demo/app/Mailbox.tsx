import { useEffect, useState } from "react";
import { type Mail, PEOPLE, type Person } from "../model.ts";
import { call } from "./api.ts";

export function Mailbox({ person }: { person: Person }) {
  const [mails, setMails] = useState<Mail[]>([]);
  // A choice lasts until the next mail arrives.
  const [choice, setChoice] = useState<{ id: number; newest?: number }>();
  const newest = mails[0];
  const shown = mails.find(({ id }) => id === choice?.id && choice.newest === newest?.id) ?? newest;

  useEffect(() => {
    const check = async () => setMails(await (await call(`mail/${person}`)).json());
    const timer = setInterval(() => check().catch(console.warn), 500);
    return () => clearInterval(timer);
  }, [person]);

  return (
    <section>
      <h2 className="caption">{PEOPLE[person]}’s email</h2>
      <div className="card mailbox">
        <ul>
          {mails.map(({ id, from, subject }) => (
            <li key={id}>
              <button aria-current={id === shown?.id} onClick={() => setChoice({ id, newest: newest?.id })}>
                <strong>{from}</strong> {subject}
              </button>
            </li>
          ))}
        </ul>
        {shown ? (
          <iframe
            key={shown.id}
            title={shown.subject}
            sandbox="allow-popups allow-popups-to-escape-sandbox"
            srcDoc={`${shown.html}<base target="_blank">`}
          />
        ) : (
          <p>No email yet</p>
        )}
      </div>
    </section>
  );
}
