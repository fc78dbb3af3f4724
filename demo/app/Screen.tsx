import { createClient } from "easy-ping";
import { Bell, Preferences } from "easy-ping/react";
import { useMemo } from "react";
import { PEOPLE, type Person } from "../model.ts";
import { call } from "./api.ts";
import { PersonPicker } from "./PersonPicker.tsx";

/** The application as one person sees it. This is all the code that a bell takes. */
export function Screen({ person, onSwitch }: { person: Person; onSwitch: (person: Person) => void }) {
  const client = useMemo(
    () => createClient({ url: "/notify", user: person, token: async () => (await call(`token/${person}`)).text() }),
    [person],
  );

  return (
    <section>
      <PersonPicker label="Watch" value={person} onChange={onSwitch} />
      <div className="card screen">
        <div className="bar">
          <strong>Acme</strong>
          <span>{PEOPLE[person]}</span>
          <Bell client={client} />
        </div>
        <Preferences client={client} />
      </div>
    </section>
  );
}
