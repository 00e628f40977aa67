import type { Command } from 'commander';

export function registerCall(_program: Command): void {}
