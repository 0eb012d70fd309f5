// The solver, in a worker. A static host cannot share memory with one, so the only way to stop
// its work is to end it and start another.

import moduleUrl from "../generated/grundy_web_bg.wasm?url";
import type { Context, Failure, Message, Progress, Questions } from "./protocol.ts";

/** How long unwanted work may go on, so that the worker keeps what it has computed. */
const GRACE_MILLISECONDS = 200;

export class Unanswered extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

interface Job {
  request: string;
  signal: AbortSignal | undefined;
  resolve(answer: unknown): void;
  reject(reason: unknown): void;
}

export interface Watcher {
  started(): void;
  progressed(progress: Progress): void;
  ended(): void;
}

async function compile(): Promise<WebAssembly.Module> {
  // Not compileStreaming, which needs the host to know the type of a .wasm file.
  const response = await fetch(moduleUrl);
  if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Engine {
  watcher: Watcher | undefined;
  /** Gets what rule files print. */
  printed: ((text: string) => void) | undefined;
  #module: WebAssembly.Module | undefined;
  #loadingError: string | undefined;
  #worker: Worker | undefined;
  #running: Job | undefined;
  #waiting: Job[] = [];

  constructor() {
    compile().then(
      (module) => {
        this.#module = module;
        this.#next();
      },
      (error: unknown) => {
        this.#loadingError = `The solver could not be loaded: ${String(error)}`;
        this.#next();
      },
    );
  }

  /** Rejects with `Unanswered`, or with the signal's reason once that is aborted. */
  ask<Kind extends keyof Questions>(
    kind: Kind,
    question: Questions[Kind][0],
    context: Context,
    signal?: AbortSignal,
  ): Promise<Questions[Kind][1]> {
    const answer = new Promise<unknown>((resolve, reject) => {
      const request = JSON.stringify({ context, question: { [kind]: question } }, wellFormed);
      const job = { request, signal, resolve, reject };
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => this.#abandon(job));
      this.#waiting.push(job);
      this.#next();
    });
    return answer as Promise<Questions[Kind][1]>;
  }

  stop(): void {
    this.#failAll({ kind: "stopped", message: "Stopped.", line: null });
    this.#discardWorker();
  }

  #failAll(failure: Failure): void {
    for (const job of [this.#running, ...this.#waiting.splice(0)])
      job?.reject(new Unanswered(failure));
  }

  #abandon(job: Job): void {
    job.reject(job.signal?.reason);
    this.#waiting = this.#waiting.filter((other) => other !== job);
    if (this.#running !== job) return;
    setTimeout(() => this.#running === job && this.#discardWorker(), GRACE_MILLISECONDS);
  }

  #discardWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish();
  }

  #finish(): void {
    this.#running = undefined;
    this.watcher?.ended();
    this.#next();
  }

  #next(): void {
    if (this.#loadingError)
      this.#failAll({ kind: "download", message: this.#loadingError, line: null });
    if (this.#running) return;
    if (this.#waiting.length === 0) {
      this.watcher?.ended();
      return;
    }
    this.watcher?.started();
    if (!this.#module) return;
    this.#running = this.#waiting.shift();
    this.#worker ??= this.#start(this.#module);
    this.#worker.postMessage(this.#running?.request);
  }

  #start(module: WebAssembly.Module): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const receive = (message: Message) => worker === this.#worker && this.#receive(message);
    worker.onmessage = ({ data }: MessageEvent<string>) => receive(JSON.parse(data));
    worker.onerror = ({ message }) => {
      if (!message && worker === this.#worker)
        this.#loadingError = "The solver's script could not be loaded.";
      receive({ crash: message });
    };
    worker.postMessage(module);
    return worker;
  }

  #receive(message: Message): void {
    if ("progress" in message) {
      this.watcher?.progressed(message.progress);
    } else if ("printed" in message) {
      this.printed?.(message.printed);
    } else if ("crash" in message) {
      const text = `The solver could not go on in this browser, perhaps for lack of memory or stack: ${message.crash}`;
      const kind = this.#loadingError ? "download" : "limit";
      this.#running?.reject(
        new Unanswered({ kind, message: this.#loadingError ?? text, line: null }),
      );
      this.#discardWorker();
    } else {
      if ("answer" in message) this.#running?.resolve(message.answer);
      else this.#running?.reject(new Unanswered(message.failure));
      this.#finish();
    }
  }
}

/** Half of a surrogate pair is no text to Rust. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
}
