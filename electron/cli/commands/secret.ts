import type { Command } from 'commander';

export function registerSecret(_program: Command): void {}
