// Runs a program that was built with `--target wasm32-wasi`, with the whole file system open to it:
//
//     node examples/wasi.mjs program.wasm ARGS...

import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Worker, isMainThread } from "node:worker_threads";

if (isMainThread) {
    // Node 20 may crash if it collects garbage during a fast call of WASI, as it does once memory has grown.
    setFlagsFromString("--no-turbo-fast-api-calls");
    // Only a worker can be given a larger stack. The program writes to the process's own streams, so
    // the worker's, which hold only Node's warning that WASI is experimental, are left unread.
    const options = { argv: process.argv.slice(2), resourceLimits: { stackSizeMb: 64 }, stdout: true, stderr: true };
    new Worker(new URL(import.meta.url), options).on("exit", (status) => (process.exitCode = status));
} else {
    const { WASI } = await import("node:wasi");
    const args = process.argv.slice(2);
    const env = { ...process.env, PWD: process.cwd() };
    const wasi = new WASI({ version: "preview1", args, env, preopens: { "/": "/" }, returnOnExit: true });
    const module = new WebAssembly.Module(readFileSync(args[0]));
    const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi.wasiImport });

    // If the engine stops the program, that still has its buffered output to write, and a panic to report.
    function _start() {
        try {
            exports._start();
        } catch (error) {
            if (error instanceof RangeError) exports.osier_stack_overflow?.();
            if (error instanceof WebAssembly.RuntimeError) exports.osier_invalid_access?.();
            throw error;
        }
    }
    process.exit(wasi.start({ exports: { memory: exports.memory, _start } }));
}
