import { useState } from "react";
import { type Action, type ActionName, PEOPLE, type Person } from "../model.ts";
import { call } from "./api.ts";
import { PersonPicker } from "./PersonPicker.tsx";

const BUTTONS: Record<ActionName, string> = { comment: "Reply", like: "Like", assign: "Assign", invoice: "Invoice" };

export function Actor({ recipient }: { recipient: Person }) {
  const [actor, setActor] = useState<Person>("dana");
  const [text, setText] = useState("Looks good. Ship it!");
  const [rollBack, setRollBack] = useState(false);
  const [sql, setSql] = useState("-- The SQL of each action appears here.");

  const act = (name: string) =>
    call(`actions/${name}`, { actor, recipient, text, rollBack } satisfies Action)
      .then((response) => response.text())
      .then(setSql, (error: Error) => setSql(`-- ${error.message}`));

  return (
    <section>
      <PersonPicker label="Act as" value={actor} onChange={setActor} />
      <div className="card actor">
        <label htmlFor="text">Message to {PEOPLE[recipient]}</label>
        <textarea id="text" rows={2} value={text} onChange={({ target }) => setText(target.value)} />
        <div className="buttons">
          {Object.entries(BUTTONS).map(([name, label]) => (
            <button key={name} onClick={() => act(name)}>
              {label}
            </button>
          ))}
        </div>
        <label className="check">
          <input type="checkbox" checked={rollBack} onChange={({ target }) => setRollBack(target.checked)} />
          Roll back instead of committing
        </label>
        <pre>{sql}</pre>
      </div>
    </section>
  );
}
