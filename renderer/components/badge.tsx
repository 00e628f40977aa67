import type { ComponentProps, ReactNode } from 'react';
import { cx } from './class-names.ts';

export const TONES = {
  neutral: 'bg-hover text-muted',
  accent: 'bg-selected text-accent',
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = 'neutral', className, ...props }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={cx(
        'inline-flex h-[18px] shrink-0 items-center gap-1 whitespace-nowrap rounded-full px-2 font-normal font-sans text-xs',
        TONES[tone],
        className,
      )}
      {...props}
    />
  );
}
