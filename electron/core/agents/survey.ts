import { existsSync } from 'node:fs';
import type { Agent } from '../../../shared/agents/agent.ts';
import { AGENTS } from '../../../shared/agents/agents.ts';
import type { AgentSummary } from '../../../shared/agents/exchange.ts';
import { readSource } from './import-sources.ts';
import { filesOf, isInstalled } from './locate.ts';

async function summarise(agent: Agent, project?: string): Promise<AgentSummary> {
  const { id, name } = agent;
  const hasFile = [...filesOf(agent), ...(project ? filesOf(agent, project) : [])].some((path) => existsSync(path));
  const source = hasFile ? await readSource({ agent: id, project }).catch(() => undefined) : { servers: [] };
  const scopes = (['user', 'project'] as const).filter((scope) => agent.files[scope]?.length);
  // Several agents read a project's `.mcp.json`, so a project's file does not show which is installed.
  return {
    id,
    name,
    found: isInstalled(agent),
    servers: source?.servers.filter(({ config }) => config).length ?? 0,
    unreadable: !source,
    scopes,
  };
}

/** Every agent, with what this computer and this project hold for it. */
export function surveyAgents(project?: string): Promise<AgentSummary[]> {
  return Promise.all(AGENTS.map((agent) => summarise(agent, project)));
}
