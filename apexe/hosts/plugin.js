// Written by `apexe install`. It asks apexe about each tool call, and decides nothing itself.
import { execFile } from "node:child_process";

const [program, ...words] = [/* command */];

// Why the call is refused, or nothing. Any failure is a refusal.
const refusal = (payload) =>
  new Promise((resolve) => {
    const limits = { timeout: 12000, killSignal: "SIGKILL" };
    const child = execFile(program, words, limits, (error, _, stderr) =>
      resolve(error && ((error.code === 2 && stderr.trim()) || "apexe failed, so this call is blocked")),
    );
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
