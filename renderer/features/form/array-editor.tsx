import { Plus } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { blankOf, editorOf, formField } from '../../../shared/schema/form-field.ts';
import { isSameJson, numberOf } from '../../../shared/schema/json-type.ts';
import { listOf, type Option } from '../../../shared/schema/shape.ts';
import { Button } from '../../components/button.tsx';
import { cx } from '../../components/class-names.ts';
import { Checkbox } from '../../components/inputs.tsx';
import { ChipsEditor, fitsChips } from './chips-editor.tsx';
import { type EditorProps, emptyLook, focusSoon, type Key, useForm, useStable } from './editor.ts';
import { Members } from './members.tsx';
import { optionLabels } from './scalar-editors.tsx';

const MOST_CHECKBOXES = 24;

function ListEditor(props: EditorProps): ReactNode {
  const { name, branch, value, depth, problems, onChange } = props;
  const { reader, Field } = useForm();
  const list = useRef<HTMLDivElement>(null);
  // Fields keep some state of their own, so they start afresh when items change places.
  const [order, setOrder] = useState(0);
  const { tuple } = branch;
  const items = listOf(value);
  const count = Math.max(items.length, tuple.length);
  const isFull =
    tuple.length > 0 && (branch.items === false || count >= (numberOf(branch.keywords.maxItems) ?? Infinity));

  const set = useStable((at: Key, item: unknown) => {
    const start = listOf(value ?? blankOf(reader, branch));
    const length = Math.max(start.length, Number(at) + 1);
    onChange(Array.from({ length }, (_, index) => (index === at ? item : start[index]) ?? null));
  });
  const rearrange = (next: unknown[]): void => {
    setOrder(order + 1);
    onChange(next);
  };
  const remove = useStable((at: Key) => {
    rearrange(items.toSpliced(Number(at), 1));
    focusSoon(() => list.current?.children[Number(at)] ?? list.current?.lastElementChild);
  });
  const moveUp = useStable((at: Key) => {
    const above = Number(at) - 1;
    rearrange(items.toSpliced(above, 2, items[above + 1], items[above]));
    focusSoon(() => list.current?.children[above]);
  });

  function add(): void {
    set(count, blankOf(reader, formField(reader, branch.items).branches[0]));
    focusSoon(() => list.current?.lastElementChild);
  }

  const field = (index: number): ReactNode => (
    <Field
      key={`${order} ${index}`}
      at={index}
      name={`${name}[${index}]`}
      schema={tuple[index] ?? branch.items}
      presence="slot"
      value={items[index]}
      depth={depth + 1}
      folded={value == null}
      problems={problems?.children.get(index)}
      onChange={set}
      onRemove={index >= tuple.length ? remove : undefined}
      onMoveUp={index > tuple.length ? moveUp : undefined}
    />
  );

  return (
    <Members {...props} ref={list} count={count} page={50} field={field}>
      {!isFull && (
        <Button size="small" className="self-start" aria-label={`Add item to ${name}`} onClick={add}>
          <Plus size={12} aria-hidden /> Add item
        </Button>
      )}
    </Members>
  );
}

function ChecklistEditor({
  options,
  value,
  control,
  placeholder,
  optional,
  onChange,
}: EditorProps & { options: Option[] }): ReactNode {
  const items = listOf(value);
  const labels = optionLabels(options);

  function toggle(option: unknown, isOn: boolean): void {
    const next = isOn ? [...items, option] : items.filter((item) => !isSameJson(item, option));
    onChange(next.length === 0 && optional ? undefined : next);
  }

  return (
    <div
      role="group"
      aria-labelledby={control['aria-labelledby']}
      className={cx('flex flex-wrap gap-x-4 gap-y-1 rounded-md border px-2.5 py-1', emptyLook(value))}
    >
      {options.map((option, index) => (
        <Checkbox
          key={index}
          checked={items.some((item) => isSameJson(item, option.value))}
          onChange={(event) => toggle(option.value, event.target.checked)}
        >
          {labels[index]}
        </Checkbox>
      ))}
      {items.length === 0 && <p className="w-full truncate text-muted text-sm">{placeholder}</p>}
    </div>
  );
}

function fitsChecklist(options: Option[], items: unknown[]): boolean {
  const checked = options.filter((option) => items.some((item) => isSameJson(item, option.value)));
  return options.length <= MOST_CHECKBOXES && checked.length === items.length;
}

/** Chips for strings, checkboxes for a few options, and a field for each item where those cannot show the value. */
export function ArrayEditor(props: EditorProps): ReactNode {
  const { reader } = useForm();
  const { branch, value } = props;
  const { branches, nullable } = useMemo(() => formField(reader, branch.items), [reader, branch.items]);
  const [item] = branches;
  const isUniform = branch.tuple.length === 0 && branches.length === 1 && !nullable;
  // Judged once, so that the editor does not change under the user's hands.
  const [first] = useState(listOf(value));
  if (isUniform && editorOf(item) === 'text' && fitsChips(first)) return <ChipsEditor {...props} />;
  if (isUniform && item.options && fitsChecklist(item.options, first)) {
    return <ChecklistEditor {...props} options={item.options} />;
  }
  return <ListEditor {...props} />;
}
