import type { Command } from 'commander';

export function registerServers(_program: Command): void {}
