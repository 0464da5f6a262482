// Starts `osier lsp`, which does everything else.

const { commands, workspace } = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

async function restart() {
  await deactivate();
  const settings = workspace.getConfiguration('osier');
  const server = { command: settings.get('path'), args: ['lsp', ...settings.get('arguments')] };
  const documentSelector = ['file', 'untitled'].map((scheme) => ({ scheme, language: 'osier' }));
  client = new LanguageClient('osier', 'Osier', server, { documentSelector });
  await client.start();
}

function activate(context) {
  context.subscriptions.push(
    commands.registerCommand('osier.restart', restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('osier') && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate };
