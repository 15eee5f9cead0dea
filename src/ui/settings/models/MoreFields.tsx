import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { EFFORTS } from "../../../protocol/index.ts";
import { formatCount } from "../../i18n/format.ts";
import { DraftField, type DraftProps, DraftSelect } from "./DraftField.tsx";
import { PRICES } from "./draft.ts";
import { effortNames } from "./effort-strings.ts";
import { text } from "./strings.ts";

const NAMES = ["window", "maxOutput", "budget", "options", "currency", ...PRICES] as const;

/** The advanced fields. They are folded, unless one of them has an error. */
export function MoreFields({ defaultBudget, ...fields }: DraftProps & { defaultBudget?: number }): ReactNode {
  const [open, setOpen] = useState(false);
  if (!open && NAMES.some((name) => fields.errors[name])) setOpen(true);
  const efforts = {
    "": effortNames.default,
    ...Object.fromEntries(EFFORTS.map((level) => [level, effortNames[level]])),
  };
  return (
    <>
      <button type="button" className="model-more" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        {text.more}
      </button>
      {open && (
        <>
          <fieldset className="model-limits">
            <legend className="meta">{text.known}</legend>
            <DraftSelect {...fields} name="effort" label={text.effort} names={efforts} />
            <DraftField {...fields} name="window" label={text.window} />
            <DraftField {...fields} name="maxOutput" label={text.maxOutput} />
            <DraftSelect
              {...fields}
              name="images"
              label={text.images}
              names={{ "": text.automatic, true: text.yes, false: text.no }}
            />
          </fieldset>
          <fieldset className="model-prices">
            <legend className="meta">{text.prices}</legend>
            <DraftField {...fields} name="currency" label={text.currency} />
            {PRICES.map((name) => (
              <DraftField key={name} {...fields} name={name} label={text[name]} />
            ))}
          </fieldset>
          <div className="model-pair">
            <DraftField
              {...fields}
              name="budget"
              label={text.budget}
              hint={text.budgetHint}
              placeholder={defaultBudget === undefined ? text.budgetByWindow : formatCount(defaultBudget)}
            />
            <DraftField
              {...fields}
              name="options"
              label={text.options}
              hint={text.optionsHint}
              placeholder='{"max_tokens": 32000}'
            />
          </div>
        </>
      )}
    </>
  );
}
