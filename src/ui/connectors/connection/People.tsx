import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { Policy } from "../../../protocol/index.ts";
import { Button } from "../../kit/Button.tsx";
import { Input } from "../../kit/Field.tsx";
import { pressed } from "../../kit/keys.ts";
import { text } from "./policy-strings.ts";

const RIGHTS = ["speakers", "approvers"] as const;

type PeopleProps = { policy: Policy; unheard: string[]; onChange(change: Partial<Policy>): void };

/** Who may do what. A person whose last right is unticked keeps their row, so that it can be ticked again. */
export function People({ policy, unheard, onChange }: PeopleProps): ReactNode {
  const [named, setNamed] = useState([...policy.speakers, ...policy.approvers]);
  const [typed, setTyped] = useState("");
  const people = [...new Set([...named, ...unheard, ...policy.speakers, ...policy.approvers])];

  function add(): void {
    if (typed.trim()) setNamed([...named, typed.trim()]);
    setTyped("");
  }

  function addOnEnter(event: KeyboardEvent): void {
    if (!pressed(event, "Enter")) return;
    event.preventDefault();
    add();
  }

  function allow(person: string, right: (typeof RIGHTS)[number], isAllowed: boolean): void {
    const others = policy[right].filter((other) => other !== person);
    onChange({ [right]: isAllowed ? [...others, person] : others });
  }

  return (
    <section aria-label={text.people}>
      <h4>{text.people}</h4>
      <p className="meta">{text.peopleHint}</p>
      <ul className="lark-list">
        {people.map((person) => (
          <li key={person} className="lark-row">
            <code className="truncate spacer">{person}</code>
            {RIGHTS.map((right) => (
              <label key={right} className="lark-check">
                <input
                  type="checkbox"
                  aria-label={`${text[right]}: ${person}`}
                  checked={policy[right].includes(person)}
                  onChange={({ target }) => allow(person, right, target.checked)}
                />
                {text[right]}
              </label>
            ))}
          </li>
        ))}
        <li className="lark-row">
          <Input
            aria-label={text.personId}
            placeholder={text.personId}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            onKeyDown={addOnEnter}
          />
          <Button size="large" disabled={!typed.trim()} onClick={add}>
            {text.addPerson}
          </Button>
        </li>
      </ul>
    </section>
  );
}
