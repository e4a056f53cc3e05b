async function guard(payload) {
  const reason = await refusal(payload);
  if (reason) throw new Error(reason);
}

export default {
  id: "apexe",
  // opencode 1.x
  server: async ({ directory }) => ({
    "tool.execute.before": (input, output) => guard({ input, output, directory }),
  }),
  // opencode 2.x. 1.x calls this too, with no `tool`.
  setup: async (ctx) => {
    await ctx.tool?.hook("execute.before", ({ tool, input }) =>
      guard({ tool, input, directory: ctx.location.directory }),
    );
  },
};
