// Starts `shadelab lsp` for shader files. Everything else is the server's work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("shadelab");
  const command = settings.get("path", "shadelab");
  const args = ["lsp", ...settings.get("flags", /** @type {string[]} */ ([]))];
  const documentSelector = ["shaderlab", "hlsl"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("shadelab", "shadelab", { command, args }, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage("shadelab did not start. Install it, or say where it is in `shadelab.path`.");
  }
}

async function deactivate() {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  // One start follows another, so that quick changes of the settings leave one server.
  let started = start();
  const restart = () => {
    started = started.then(deactivate).then(start, start);
  };
  context.subscriptions.push(
    vscode.commands.registerCommand("shadelab.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("shadelab") && restart()),
  );
  await started;
}

module.exports = { activate, deactivate };
