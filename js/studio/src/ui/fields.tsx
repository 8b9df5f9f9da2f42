// Labelled controls. What is typed takes effect on Enter, or when the focus leaves.

import { type ReactNode, useId, useRef, useState } from "react";
import { parse, stringify } from "smol-toml";
import { type Desk, type Tool, desk, setDesk, takeTool } from "../desk.js";
import { notices } from "../notices.js";
import { type Table, isTable } from "../project/document.js";
import { type Files, readFiles } from "../project/files.js";
import { readNumbers } from "./words.js";

interface FieldProps<T> {
  label: string;
  value: T;
  /** What it throws is shown under the field. */
  onChange(value: T): void;
  about?: string;
  placeholder?: string;
}

export function TextField({
  label,
  value,
  onChange,
  about,
  placeholder,
  rows,
  isNumber,
}: FieldProps<string> & { rows?: number; isNumber?: boolean }) {
  const [id, [typed, setTyped], [fault, setFault]] = [useId(), useState<string | null>(null), useState("")];
  const finish = (text: string | null): void => {
    try {
      if (text !== null && text !== value) onChange(text);
      setTyped(null);
      setFault("");
    } catch (error) {
      setFault((error as Error).message);
    }
  };
  const shared = {
    id,
    placeholder,
    value: typed ?? value,
    spellCheck: false,
    "aria-invalid": fault !== "",
    onChange: (event: { target: { value: string } }) => setTyped(event.target.value),
    onBlur: () => finish(typed),
    onKeyDown: ({ key }: { key: string }) =>
      key === "Escape" ? finish(null) : key === "Enter" && !rows && finish(typed),
  };
  return (
    <div className={rows ? "field tall" : "field"} title={about}>
      <label htmlFor={id}>{label}</label>
      {rows ? (
        <textarea rows={rows} wrap="off" {...shared} />
      ) : (
        <input inputMode={isNumber ? "decimal" : "text"} autoComplete="off" {...shared} />
      )}
      {fault && (
        <p role="alert" className="fault">
          {fault}
        </p>
      )}
    </div>
  );
}

interface Limits {
  min?: number;
  max?: number;
  isWhole?: boolean;
}

/** With a `placeholder` it may be left empty, which is null. */
export function OptionalNumberField({
  value,
  onChange,
  min = 0.001,
  max = 1e6,
  isWhole,
  ...rest
}: FieldProps<number | null> & Limits) {
  const read = (text: string): number | null => {
    if (text.trim() === "" && rest.placeholder) return null;
    const number = text.trim() === "" ? NaN : Number(text.replace(",", "."));
    if (number >= min && number <= max && (!isWhole || Number.isInteger(number))) return number;
    throw new Error(`Give a ${isWhole ? "whole " : ""}number from ${min} to ${max.toLocaleString("en")}.`);
  };
  return (
    <TextField
      {...rest}
      isNumber
      value={value === null ? "" : String(value)}
      onChange={(text) => onChange(read(text))}
    />
  );
}

export function NumberField(props: Omit<FieldProps<number>, "placeholder"> & Limits) {
  return <OptionalNumberField {...props} onChange={(value) => props.onChange(value!)} />;
}

type DeskNumber = { [Key in keyof Desk]: Desk[Key] extends number ? Key : never }[keyof Desk];

/** An option of a tool. */
export function DeskField({ name, ...rest }: { name: DeskNumber; label: string } & Limits) {
  return <NumberField {...rest} value={desk[name]} onChange={(value) => setDesk({ [name]: value })} />;
}

export function NamesField({ value, onChange, ...rest }: FieldProps<string[]>) {
  const read = (text: string): string[] =>
    text
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean);
  return <TextField {...rest} value={value.join(", ")} onChange={(text) => onChange(read(text))} />;
}

/** A table, as TOML. An empty one is left out. */
export function ValuesField({ value, onChange, ...rest }: FieldProps<unknown>) {
  const read = (text: string): Table | undefined => {
    const table = parse(text);
    JSON.stringify(table, (key, item) => {
      if (typeof item === "number" && !Number.isFinite(item)) throw new Error(`${key} must be a finite number.`);
      return item;
    });
    return Object.keys(table).length > 0 ? table : undefined;
  };
  return (
    <TextField
      {...rest}
      rows={3}
      value={isTable(value) ? stringify(value).trim() : ""}
      onChange={(text) => onChange(read(text))}
    />
  );
}

/** A point, or a size. */
export function ThreeNumbersField({ value, onChange, ...rest }: FieldProps<number[]>) {
  const read = (text: string): number[] => {
    const numbers = readNumbers(text);
    if (!numbers) throw new Error("Give three numbers: x, y, z.");
    return numbers;
  };
  return <TextField {...rest} value={value.join(", ")} onChange={(text) => onChange(read(text))} />;
}

export function Choice<T extends string>({
  label,
  value,
  onChange,
  about,
  options,
}: FieldProps<T> & { options: [T, string][] }) {
  const id = useId();
  return (
    <div className="field" title={about}>
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => notices.attempt(() => onChange(event.target.value as T))}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Check({ label, value, onChange }: FieldProps<boolean>) {
  return (
    <label className="check">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => notices.attempt(() => onChange(event.target.checked))}
      />
      <span>{label}</span>
    </label>
  );
}

interface ButtonProps {
  children: ReactNode;
  act(): unknown;
  /** For a button whose text does not say enough alone. */
  label?: string;
  title?: string;
  look?: "main" | "quiet" | "row";
  isPressed?: boolean;
  isOff?: boolean;
  /** Each of several quick clicks counts. */
  repeats?: boolean;
}

/** One that is off stays in reach of the keyboard, so that the focus is not lost when it turns off. */
export function Button({ children, act, label, title = label, look, isPressed, isOff, repeats }: ButtonProps) {
  const states = { "aria-label": label, "aria-pressed": isPressed, "aria-disabled": isOff };
  const press = ({ currentTarget, detail }: { currentTarget: HTMLElement; detail: number }): void => {
    // The second click of a double one may land on whatever has taken the place of the first one's button.
    if (detail > 1 && !repeats) return;
    const panel = currentTarget.closest("aside");
    if (!isOff) notices.attempt(act);
    // One that removes its own row hands the focus to its panel.
    requestAnimationFrame(() => document.activeElement === document.body && panel?.focus());
  };
  return (
    <button type="button" className={look} title={title} {...states} onClick={press}>
      {children}
    </button>
  );
}

export function Tools({ tools, children }: { tools: [Tool, string][]; children?: ReactNode }) {
  return (
    <div className="buttons">
      {tools.map(([tool, text]) => (
        <Button key={tool} isPressed={desk.tool === tool} act={() => takeTool(tool)}>
          {text}
        </Button>
      ))}
      {children}
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Swatch({ color }: { color: string }) {
  return <span className="swatch" style={{ background: color }} />;
}

/** A button that asks for files. */
export function FilesButton({ take, ...button }: Omit<ButtonProps, "act"> & { take(files: Files): unknown }) {
  const picker = useRef<HTMLInputElement>(null);
  const onChange = (): void => {
    const files = [...picker.current!.files!];
    picker.current!.value = "";
    notices.attempt(async () => take(await readFiles(files)));
  };
  return (
    <>
      <Button {...button} act={() => picker.current!.click()} />
      <input ref={picker} type="file" multiple hidden onChange={onChange} />
    </>
  );
}
