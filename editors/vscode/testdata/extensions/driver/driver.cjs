// An extension that runs the test's functions where VS Code's API is, over a socket in the test's folder.

const { createServer } = require("node:http");
const { json } = require("node:stream/consumers");
const vscode = require("vscode");

exports.activate = () => {
  createServer(async (request, response) => {
    const { source, args } = await json(request);
    try {
      const result = await new Function(`return ${source}`)()(vscode, ...args);
      response.end(JSON.stringify({ result }));
    } catch (failure) {
      response.end(JSON.stringify({ failure: failure.stack }));
    }
  }).listen(`${process.env.SCRATCH}/driver.sock`);
};
