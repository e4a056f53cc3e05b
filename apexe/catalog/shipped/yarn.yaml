like: pnpm
