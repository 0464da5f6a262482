// Runs a program that was built with `--target wasm32-wasi`, with the whole file system open to it:
//
//     node --no-warnings examples/wasi.mjs program.wasm ARGS...

import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { WASI } from "node:wasi";

// Node 20 may crash if it collects garbage during a fast call of WASI, as it does once memory has grown.
setFlagsFromString("--no-turbo-fast-api-calls");

const args = process.argv.slice(2);
const env = { ...process.env, PWD: process.cwd() };
const wasi = new WASI({ version: "preview1", args, env, preopens: { "/": "/" }, returnOnExit: true });
const module = new WebAssembly.Module(readFileSync(args[0]));
process.exitCode = wasi.start(new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi.wasiImport }));
