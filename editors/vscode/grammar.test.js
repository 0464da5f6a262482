// Runs the grammar in the engine that VS Code uses.

const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const oniguruma = require('vscode-oniguruma');
const { Registry, INITIAL } = require('vscode-textmate');

const grammar = new Registry({
  onigLib: oniguruma
    .loadWASM(fs.readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')).buffer)
    .then(() => oniguruma),
  loadGrammar: async () => require('./syntaxes/osier.json'),
}).loadGrammar('source.osier');

// Each line has a `$` before the character whose innermost scope is given.
const CASES = [
  ['pub fn $area(x: int) {', 'entity.name.function'],
  ['fn f(a: &str) -> &str $from a {', 'keyword.other'],
  ['let $from = 1;', 'source'],
  ['$test "name" {', 'keyword.other'],
  ['let x = $await task;', 'keyword.other'],
  ['/* a /* b */ $c */', 'comment.block'],
  ['r#"a " $b"#', 'string.quoted.raw'],
  ['f"{if a { "b" } $else { "c" }:>3} d"', 'keyword.control'],
  ['f"{a[P { x: 1 }.x]:?} {{ $b"', 'string.interpolated'],
  ["'\"' $if", 'keyword.control'],
  ["break $'outer;", 'entity.name.label'],
  ['0$..10', 'keyword.operator'],
  ['1.5e$-3f32', 'constant.numeric'],
];

test('each construct has its scope', async () => {
  for (const [marked, scope] of CASES) {
    const { tokens } = (await grammar).tokenizeLine(marked.replace('$', ''), INITIAL);
    const token = tokens.find((each) => each.endIndex > marked.indexOf('$'));
    assert.strictEqual(token.scopes.at(-1), `${scope}.osier`, marked);
  }
});

test('no string or comment is left open at the end of a real file', async () => {
  const folder = path.join(__dirname, '../../selfhost');
  for (const file of fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.osr'))) {
    let state = INITIAL;
    for (const line of fs.readFileSync(path.join(folder, file), 'utf8').split('\n')) {
      state = (await grammar).tokenizeLine(line, state).ruleStack;
    }
    assert.strictEqual(state.depth, 1, file);
  }
});
