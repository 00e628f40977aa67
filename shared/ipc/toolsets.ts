export const toolsets = {};
