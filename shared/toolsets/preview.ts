import type { Change } from '../compat/repair.ts';

/** A tool as an agent gets it. */
export interface ServedTool {
  name: string;
  /** Its server and its name there. The tools that a toolset adds have none. */
  origin?: { server: string; key: string };
  tokens: number;
  /** False where it is found only through tool search. */
  isListed: boolean;
  repairs: Change[];
}

export interface ToolsetPreview {
  tools: ServedTool[];
  /** Collisions, and what was left out. */
  problems: string[];
}

/** What the list costs an agent on every turn. */
export function totalsOf({ tools }: ToolsetPreview): { count: number; tokens: number } {
  const listed = tools.filter(({ isListed }) => isListed);
  return { count: listed.length, tokens: listed.reduce((sum, { tokens }) => sum + tokens, 0) };
}
