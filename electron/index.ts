/** The library: `import { … } from 'mcp-patchbay'`. See docs/library.md. */
export { type ErrorCode, type Failure, PatchbayError } from '../shared/errors.ts';
export { parseJson, stringifyJson } from '../shared/json/exact.ts';
export { type JsonObject, RawJson } from '../shared/json/value.ts';
export type {
  ConnectionEvidence,
  ConnectionInfo,
  PingResult,
  SignOutOutcome,
  TransportInfo,
} from '../shared/mcp/connection.ts';
export type {
  CallToolResult,
  ContentBlock,
  GetPromptResult,
  InputRequest,
  JsonSchema,
  ListKind,
  LogMessage,
  Progress,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplate,
  Task,
  Tool,
} from '../shared/mcp/types.ts';
export type { ArgumentEdit } from '../shared/toolsets/arguments.ts';
export { MCPClient, MCPServerConfig, type ServerSource } from './core/client/mcp-client.ts';
export type { ClientOptions, RequestOptions, SignInPrompt } from './core/client/options.ts';
export { wireTextOf } from './core/client/wire-text.ts';
export { type AggregateOptions, AggregateProvider } from './core/providers/aggregate-provider.ts';
export type { CallContext } from './core/providers/call-context.ts';
export type {
  Problem,
  PromptComponent,
  ResourceComponent,
  Teardown,
  TemplateComponent,
  ToolComponent,
} from './core/providers/components.ts';
export {
  definePrompt,
  defineResource,
  defineResourceTemplate,
  defineTool,
  type PromptSpec,
  type ResourceSpec,
  type ToolSpec,
} from './core/providers/define.ts';
export { type LocalOptions, LocalProvider } from './core/providers/local-provider.ts';
export { MCPResourceTool } from './core/providers/mcp-resource-tool.ts';
export { MCPTool } from './core/providers/mcp-tool.ts';
export { MCPToolProvider, type ServerStatus } from './core/providers/mcp-tool-provider.ts';
export { Provider } from './core/providers/provider.ts';
export { ProxyProvider } from './core/providers/proxy-provider.ts';
export { rpcError } from './core/providers/rpc-error.ts';
export type { Schema } from './core/providers/schema.ts';
export { type Next, type Report, Transform } from './core/providers/transform.ts';
export { PromptsAsTools, ResourcesAsTools } from './core/providers/transforms/as-tools.ts';
export { Namespace } from './core/providers/transforms/namespace.ts';
export { ToolSearch, type ToolSearchOptions } from './core/providers/transforms/tool-search.ts';
export { type ToolEdit, ToolTransform } from './core/providers/transforms/tool-transform.ts';
export { VersionFilter, type VersionFilterOptions } from './core/providers/transforms/version-filter.ts';
export { Visibility, type VisibilityRule } from './core/providers/transforms/visibility.ts';
export { compareVersions, VersionSpec } from './core/providers/version.ts';
export { MCPServer, type RunningServer, type ServerInfo, type ServerOptions } from './core/server/mcp-server.ts';
export { MCPServerBuilder } from './core/server/mcp-server-builder.ts';
export type { HttpOptions } from './core/server/serving.ts';
