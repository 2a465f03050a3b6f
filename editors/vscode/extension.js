// Starts `chalkcheck server`. Its settings are the machine's, so a folder that is opened cannot change them.

const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const NOTES = "**/*.{tex,sty,cls,md,markdown,qmd,Rmd,rmd}";

let client;
let output;

async function start() {
  await stop();
  const settings = vscode.workspace.getConfiguration("chalkcheck");
  const command = settings.get("command");
  const runScripts = settings.get("runScripts") && vscode.workspace.isTrusted;
  const patterns = runScripts ? [NOTES, "**/*.py"] : [NOTES];
  client = new LanguageClient(
    "chalkcheck",
    // Windows looks for a program in the working folder first, so that must not be the project's.
    { command, args: runScripts ? ["server", "--run-scripts"] : ["server"], options: { cwd: os.homedir() } },
    { documentSelector: patterns.map((pattern) => ({ scheme: "file", pattern })), outputChannel: output },
  );
  await client.start().catch(() => complain(command));
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

function complain(command) {
  const text = `Could not start "${command}". Install chalkcheck, or give its path in the settings.`;
  vscode.window.showErrorMessage(text, "Open the settings").then((chosen) => {
    if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "chalkcheck.command");
  });
}

exports.activate = (context) => {
  output = vscode.window.createOutputChannel("chalkcheck");
  let latest = start();
  const restart = () => (latest = latest.then(start, start));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("chalkcheck.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("chalkcheck") && restart()),
  );
};

exports.deactivate = stop;
