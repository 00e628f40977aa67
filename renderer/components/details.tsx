import type { ReactNode } from 'react';

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="flex min-w-0 flex-col gap-2">
      <h2 className="font-semibold">{title}</h2>
      {children}
    </section>
  );
}

/** Labelled facts. Those without a value are left out. */
export function Facts({ rows }: { rows: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[9rem_minmax(0,1fr)] items-baseline gap-x-4 gap-y-1.5">
      {rows.map(
        ([label, value]) =>
          value && (
            <div key={label} className="contents">
              <dt className="wrap-anywhere text-muted">{label}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A short piece of code or output. For text of any length, use the viewer. */
export function CodeBlock({ children }: { children: ReactNode }): ReactNode {
  return (
    <pre className="wrap-anywhere shrink-0 whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2">{children}</pre>
  );
}
