summary: Run TypeScript.
like: node
