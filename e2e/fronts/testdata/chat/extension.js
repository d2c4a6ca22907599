const vscode = require("vscode");

exports.activate = () => {
  vscode.chat.createChatParticipant("test.chat", (_request, _context, stream) => stream.markdown("This did not go to Chronicle."));
  const model = { id: "none", name: "No model", family: "none", version: "1", maxInputTokens: 1000, maxOutputTokens: 1000 };
  vscode.lm.registerLanguageModelChatProvider("copilot", {
    provideLanguageModelChatInformation: () => [{ ...model, isDefault: true, isUserSelectable: true, capabilities: { toolCalling: true } }],
    provideLanguageModelChatResponse: async () => {},
    provideTokenCount: async () => 1,
  });
  Object.assign(vscode.window.createStatusBarItem(), { text: "The chat is ready" }).show();
};
