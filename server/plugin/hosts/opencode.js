// Written by `ctxkit install`, which replaces it. Delete this line to keep your own edits.
//
// Passes OpenCode's events to `ctxkit hook opencode`, and its answers to the agent. Without ctxkit on PATH it does
// nothing. When ctxkit fails or is slow, the agent goes on without it.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

const TIMEOUT_MS = 5000;
/** The tools that a rule can refuse. */
const GUARDED = /^(bash|edit|multiedit|write|apply_patch)$/;
const IS_WINDOWS = process.platform === 'win32';

/** By id. They outlive one run of the plugin, which OpenCode starts again when its settings change. */
const sessions = new Map();
/** How each session began that has had no prompt yet. */
const sources = new Map();
/** Called when an agent waits for the person's answer. */
let onWaiting = () => {};

function findProgram(name) {
  const endings = IS_WINDOWS ? ['.exe', '.cmd'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(existsSync);
}

/** What the work gives, or else an empty object. */
function inTime(work) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, TIMEOUT_MS, {});
    void work()
      .catch(() => null)
      .then((result) => {
        clearTimeout(timer);
        return resolve(result ?? {});
      });
  });
}

async function runHook(program, payload) {
  const options = { stdio: ['pipe', 'pipe', 'ignore'], timeout: TIMEOUT_MS, killSignal: 'SIGKILL', windowsHide: true };
  // Only a shell can start the script that npm makes on Windows.
  const child = IS_WINDOWS
    ? spawn(`"${program}" hook opencode`, { ...options, shell: true })
    : spawn(program, ['hook', 'opencode'], options);
  const chunks = [];
  child.stdout.on('data', (chunk) => chunks.push(chunk));
  child.stdin.on('error', () => {}).end(JSON.stringify(payload));
  const code = await new Promise((resolve) => child.on('error', resolve).on('close', resolve));
  return code === 0 ? JSON.parse(Buffer.concat(chunks).toString() || '{}') : {};
}

/** A fault in a hook would otherwise stop the agent's call. */
function harmless(hook) {
  return (...parameters) => hook(...parameters).catch(() => {});
}

export async function CtxkitPlugin({ client, directory }) {
  const program = findProgram('ctxkit');
  // The project and the user may each have a copy of this file.
  const served = (globalThis.ctxkitClients ??= new WeakSet());
  if (!program || served.has(client)) return {};
  served.add(client);

  /** OpenCode does not wait for the handlers of events. The next hook does, which keeps the record in order. */
  let pending = Promise.resolve();
  let isClosing = false;
  const begun = new Set();

  /** A subagent's session belongs to the one at the top. */
  async function sessionOf(id) {
    if (sessions.has(id)) return sessions.get(id);
    const { data } = await inTime(async () => client.session.get({ path: { id } }));
    const root = data?.parentID ? (await sessionOf(data.parentID)).root : id;
    if (!sessions.has(id)) sessions.set(id, { id, root });
    return sessions.get(id);
  }

  async function ask(id, name, fields) {
    const { root } = await sessionOf(id);
    const head = { hook_event_name: name, session_id: root, agent_id: root === id ? undefined : id, cwd: directory };
    const answer = await inTime(() => runHook(program, { ...head, ...fields }));
    if (answer.notice)
      void inTime(async () => client.tui.showToast({ body: { message: answer.notice, variant: 'info' } }));
    return answer;
  }

  async function askInTurn(id, name, fields) {
    await pending;
    return ask(id, name, fields);
  }

  function later(work) {
    pending = pending.then(work).catch(() => {});
  }

  async function onPrompt({ sessionID }, { message, parts }) {
    const session = await sessionOf(sessionID);
    const [typed, answers] = [parts.filter((part) => part.type === 'text' && !part.synthetic && !part.ignored), []];
    const source = sources.get(sessionID) ?? 'resume';
    sources.delete(sessionID);
    session.prompt = message;
    if (typed.length === 0) return;
    if (session.root === sessionID && !session.hasBegun) {
      session.hasBegun = true;
      begun.add(session);
      answers.push(await askInTurn(sessionID, 'SessionStart', { source }));
      if (source === 'fork') await ask(sessionID, 'SessionFork', {});
    }
    const prompt = typed.map(({ text }) => text).join('\n');
    answers.push(
      await askInTurn(sessionID, 'UserPromptSubmit', { prompt, prompt_id: message.id, agent_type: message.agent }),
    );
    const text = answers.flatMap(({ context }) => context || []).join('\n');
    // Parts are kept in the order of their ids.
    const id = `${typed.at(-1).id ?? 'prt_'}ctxkit`;
    if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', synthetic: true, text });
  }

  /** Returns the reason why it may not run, if there is one. */
  async function beforeCall({ tool, sessionID, callID }, { args }) {
    // One MCP server answers all sessions.
    if (tool.startsWith('ctxkit_')) args.host_session = (await sessionOf(sessionID)).root;
    if (!GUARDED.test(tool)) return undefined;
    const call = { tool_name: tool, tool_use_id: callID, tool_input: args };
    return (await askInTurn(sessionID, 'PreToolUse', call)).refusal;
  }

  async function onResult({ tool, sessionID, callID, args }, result) {
    const { exit, exists, loaded, sessionId } = result.metadata ?? {};
    const output = exit || tool === 'task' ? result.output : undefined;
    const { context } = await askInTurn(sessionID, 'PostToolUse', {
      tool_name: tool,
      tool_use_id: callID,
      tool_input: args,
      tool_response: { output, metadata: { exit, exists, loaded, sessionId } },
    });
    if (!context) return;
    // An MCP server's result is a list.
    if (Array.isArray(result.content)) result.content.push({ type: 'text', text: context });
    else result.output = `${result.output ?? ''}\n\n${context}`;
  }

  async function endTurn({ id, prompt }, message) {
    const { demand } = await ask(id, 'Stop', { last_assistant_message: message, prompt_id: prompt?.id });
    if (!demand) return;
    const { agent, model, variant = model?.variant } = prompt ?? {};
    const parts = [{ type: 'text', text: demand, synthetic: true }];
    const turn = client.session.prompt({ path: { id }, body: { agent, model, variant, parts } }).catch(() => {});
    // `opencode run` is leaving by now. It is held for this turn, but nobody is there to answer a question.
    if (isClosing) await Promise.race([turn, new Promise((resolve) => (onWaiting = resolve))]);
  }

  function onPart({ type, sessionID, messageID, tool, callID, state, text, synthetic }) {
    const session = sessions.get(sessionID);
    if (session && type === 'text' && !synthetic) session.said = { messageID, text };
    // A fork's copies of old calls come this way too, before the fork has had a prompt.
    if (!session || type !== 'tool' || state.status !== 'error') return;
    const failure = { tool_name: tool, tool_use_id: callID, tool_input: state.input, error: state.error };
    later(() => ask(sessionID, 'PostToolUseFailure', failure));
  }

  function onIdle(session) {
    const { reply, said } = session;
    session.reply = undefined;
    // A turn that the person stopped, or that failed, is left at that.
    if (session.root !== session.id || !reply?.finish || reply.finish === 'tool-calls' || reply.error || reply.summary)
      return;
    later(() => endTurn(session, said?.messageID === reply.id ? said.text : ''));
  }

  async function onEvent({ event: { type, properties } }) {
    const session = sessions.get(properties.sessionID ?? properties.info?.sessionID);
    if (type === 'session.created') sources.set(properties.info.id, 'startup');
    // Only a fork has messages before its first prompt.
    else if (type === 'message.updated' && sources.has(properties.info.sessionID))
      sources.set(properties.info.sessionID, 'fork');
    else if (type === 'permission.asked' || type === 'question.asked') onWaiting();
    else if (type === 'message.part.updated') onPart(properties.part);
    else if (!session) return;
    else if (type === 'message.updated' && properties.info.role === 'assistant') session.reply = properties.info;
    else if (type === 'session.compacted') later(() => ask(session.id, 'PostCompact', { at: Date.now() }));
    else if (type === 'session.idle') onIdle(session);
  }

  async function onClose() {
    isClosing = true;
    // More may be added while it waits.
    for (let last; last !== pending;) await (last = pending);
    for (const session of begun) session.hasBegun = false;
    await Promise.all([...begun].map(({ id }) => ask(id, 'SessionEnd', { reason: 'exit' })));
  }

  return {
    config: harmless(async (config) => {
      if (findProgram('ctxkit-mcp')) config.mcp = { ctxkit: { type: 'local', command: ['ctxkit-mcp'] }, ...config.mcp };
    }),
    'shell.env': harmless(async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = (await sessionOf(sessionID)).root;
    }),
    'chat.message': harmless(onPrompt),
    'tool.execute.before': async (call, output) => {
      const refusal = await harmless(beforeCall)(call, output);
      if (refusal) throw new Error(refusal);
    },
    'tool.execute.after': harmless(onResult),
    event: harmless(onEvent),
    dispose: harmless(onClose),
  };
}
