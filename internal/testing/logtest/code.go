package logtest

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"
)

// In starts a session in a folder, some time ago. The log does not name its repository.
func In(folder, branch string, ago time.Duration) *Log {
	l := &Log{ID: strings.ToLower(rand.Text()), at: time.Now().Add(-ago)}
	return l.event("session.start", object{
		"sessionId": l.ID, "copilotVersion": "1.0.102", "startTime": l.at,
		"context": object{"cwd": folder, "gitRoot": folder, "branch": branch},
	})
}

// Create adds the writing of a whole file to the last turn.
func (l *Log) Create(path, text string) *Log {
	return l.tool("create", object{"path": path, "file_text": text}, "ok")
}

// Replace adds the replacing of some text in a file to the last turn.
func (l *Log) Replace(path, before, after string) *Log {
	return l.tool("edit", object{"path": path, "old_str": before, "new_str": after}, "ok")
}

// Code returns four lines that no other name gives, the last of them a brace.
func Code(name string) string {
	return fmt.Sprintf("// %[1]sTotal adds up what the customer owes.\nfunc %[1]sTotal(order Order) (Money, error) {\n\treturn sum(order.%[1]sLines, halfEven)\n}\n", name)
}
