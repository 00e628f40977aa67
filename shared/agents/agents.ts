import { PatchbayError } from '../errors.ts';
import { suggestNames } from '../near-names.ts';
import type { Agent } from './agent.ts';
import { claudeCode } from './known/claude-code.ts';
import { claudeDesktop } from './known/claude-desktop.ts';
import { cline } from './known/cline.ts';
import { codex } from './known/codex.ts';
import { continueDev } from './known/continue.ts';
import { copilot } from './known/copilot.ts';
import { cursor } from './known/cursor.ts';
import { fastmcp } from './known/fastmcp.ts';
import { gemini } from './known/gemini.ts';
import { goose } from './known/goose.ts';
import { json } from './known/json.ts';
import { kiro } from './known/kiro.ts';
import { lmstudio } from './known/lmstudio.ts';
import { opencode } from './known/opencode.ts';
import { roo } from './known/roo.ts';
import { vscode } from './known/vscode.ts';
import { windsurf } from './known/windsurf.ts';
import { zed } from './known/zed.ts';

export const AGENTS: Agent[] = [
  claudeDesktop,
  claudeCode,
  cline,
  codex,
  continueDev,
  copilot,
  cursor,
  fastmcp,
  gemini,
  goose,
  kiro,
  lmstudio,
  opencode,
  roo,
  vscode,
  windsurf,
  zed,
  json,
];

export function agentNamed(id: string): Agent {
  const agent = AGENTS.find((candidate) => candidate.id === id);
  if (agent) return agent;
  const ids = AGENTS.map((candidate) => candidate.id);
  throw new PatchbayError('usage', `There is no agent "${id}". ${suggestNames(id, ids, 'agent')}`);
}

/** The agent as it reads this one of its files. */
export function dialectOf(agent: Agent, path: string): Agent {
  return agent.jsonFiles && path.endsWith('.json') ? { ...agent, ...agent.jsonFiles } : agent;
}
