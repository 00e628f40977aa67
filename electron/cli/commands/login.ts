import type { Command } from 'commander';

export function registerLogin(_program: Command): void {}
