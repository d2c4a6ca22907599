package demo

import (
	"encoding/json"
	"time"
)

// An exchange is one request in a VS Code chat.
type exchange struct {
	prompt, reply string
	edits         []string
}

// chats returns VS Code's files by their paths. They are where a remote host keeps them, which is
// the one place that is the same on every system.
func (w *week) chats() map[string][]byte {
	files := map[string][]byte{}
	w.chat(files, 90*time.Minute, web, "fix/checkout-focus", "Keep focus in the payment dialog",
		exchange{prompt: "Why does Tab leave the payment dialog in PaymentDialog.tsx?", reply: "The card field is in an iframe, which the focus trap does not count as focusable."},
		exchange{prompt: "Include the iframe in the focus trap", reply: "The trap now cycles through the iframe too.", edits: []string{"src/checkout/PaymentDialog.tsx", "src/ui/useFocusTrap.ts"}})
	w.chat(files, 4*day+2*time.Hour, shop, "main", "Idempotency keys for payments",
		exchange{prompt: "What happens in checkout/payment.go if a client sends the same idempotency key twice?", reply: "The second request waits on the first one's row, and then returns its stored response."})
	return files
}

func (w *week) chat(files map[string][]byte, ago time.Duration, p project, branch, title string, exchanges ...exchange) {
	id, start := idOf(title), w.now.Add(-ago)
	var requests []object
	for i, e := range exchanges {
		response := []object{{"value": e.reply}}
		for _, path := range e.edits {
			response = append(response, object{"kind": "textEditGroup", "uri": object{"scheme": "file", "path": p.folder + "/" + path}, "edits": [][]object{{{"text": "…"}}}})
		}
		requests = append(requests, object{
			"requestId": "request_" + idOf(id, i), "timestamp": start.Add(time.Duration(i) * 4 * time.Minute).UnixMilli(),
			"message": object{"text": e.prompt}, "response": response, "modeInfo": object{"kind": "agent"}, "modelId": "copilot/gpt-5.4",
			"modelTotals": []object{{"model": "gpt-5.4", "inputTokens": 41_000 * (i + 1), "cachedTokens": 26_000 * (i + 1), "outputTokens": 900 * (i + 1)}},
		})
	}
	folder := ".vscode-server/data/User/workspaceStorage/" + idOf(p.folder)[:8]
	// These are plain values, which always encode.
	files[folder+"/workspace.json"], _ = json.Marshal(object{"folder": "file://" + p.folder})
	files[folder+"/chatSessions/"+id+".json"], _ = json.Marshal(object{
		"version": 3, "sessionId": id, "creationDate": start.UnixMilli(), "customTitle": title, "requests": requests,
		"repoData": object{"remoteUrl": "https://github.com/" + p.repository + ".git", "localBranch": branch},
	})
}
