import type { Command } from 'commander';

export function registerBrowse(_program: Command): void {}
