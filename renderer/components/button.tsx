import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cx } from './class-names.ts';

const VARIANTS = {
  default: 'border bg-raised font-medium enabled:hover:bg-hover',
  primary: 'bg-accent font-medium text-on-accent outline-offset-1 enabled:hover:opacity-90',
  danger: 'border bg-raised font-medium text-bad enabled:hover:bg-bad-soft',
  ghost: 'text-muted enabled:hover:bg-hover enabled:hover:text-ink aria-pressed:bg-selected aria-pressed:text-ink',
};

const SIZES = { normal: 'h-7 px-3', small: 'h-6 px-2 text-sm', icon: 'size-6' };

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

export function Button({ variant = 'default', size = 'normal', className, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={cx(
        'inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md disabled:opacity-50',
        VARIANTS[variant],
        SIZES[size],
        className,
      )}
      {...props}
    />
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, ...props }: IconButtonProps): ReactNode {
  return (
    <Button variant="ghost" size="icon" aria-label={label} title={label} {...props}>
      <Icon size={14} aria-hidden />
    </Button>
  );
}
