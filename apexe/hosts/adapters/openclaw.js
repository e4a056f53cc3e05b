export default {
  id: "apexe",
  register(api) {
    api.on("before_tool_call", async (event, ctx) => {
      const directory = api.runtime.agent.resolveAgentWorkspaceDir(api.config, ctx.agentId);
      const blockReason = await refusal({ event, directory });
      if (blockReason) return { block: true, blockReason };
    });
  },
};
