import { PEOPLE, type Person } from "../model.ts";

export function PersonPicker({
  label,
  value,
  onChange,
}: {
  label: string;
  value: Person;
  onChange: (person: Person) => void;
}) {
  return (
    <label className="caption">
      {label}
      <select value={value} onChange={({ target }) => onChange(target.value as Person)}>
        {Object.entries(PEOPLE).map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
