import { textField, type Payload } from '../payload';
import { TRANSCRIPT_NAME } from './final-message';

// Copilot CLI, VS Code and Cursor all run the hooks in Claude Code's settings, and VS Code runs Copilot CLI's too.
// A variable cannot tell them apart, since one agent is often started from the terminal of another.

const CLAUDE_TRANSCRIPT = /[\\/]projects[\\/][^\\/]+[\\/].*\.jsonl$/;

/** Whether Copilot sent it, from its CLI or from VS Code. Claude Code gives its events no time. */
export function isFromCopilot(payload: Payload): boolean {
  const transcript = textField(payload, 'transcript_path') ?? '';
  return 'timestamp' in payload && (transcript.endsWith(TRANSCRIPT_NAME) || !CLAUDE_TRANSCRIPT.test(transcript));
}

/** Cursor or VS Code. What they do with an answer is not known, so they get none, and nothing is recorded. */
export function isFromEditor(payload: Payload): boolean {
  if (['cursor_version', 'conversation_id', 'hookEventName'].some((field) => field in payload)) return true;
  if (!isFromCopilot(payload) || process.env.COPILOT_CLI) return false;
  const transcript = textField(payload, 'transcript_path') ?? TRANSCRIPT_NAME;
  return 'tool_use_id' in payload || !transcript.endsWith(TRANSCRIPT_NAME) || Boolean(process.env.VSCODE_PID);
}
