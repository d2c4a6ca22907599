package vscodechat

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// A header is what a session says of itself. An export has none.
type header struct {
	id, title            string
	start, end           time.Time
	workingDirectory     uri
	remoteURL, gitBranch string
}

func (h *header) set(key string, field *node) {
	switch key {
	case "sessionId":
		h.id = extract.Label(field.get())
	case "creationDate":
		h.start = extract.Time(field.get())
	case "lastMessageDate":
		h.end = extract.Time(field.get())
	case "customTitle", "computedTitle":
		h.title = cmp.Or(h.title, extract.Label(field.get()))
	case "workingDirectory":
		h.workingDirectory = readURI(field.get())
	case "repoData":
		h.remoteURL, h.gitBranch = extract.Label(field.get("remoteUrl")), extract.Label(field.get("localBranch"))
	}
}

// A conversation tells a Builder what a session's requests mean. A turn is a typed request, and the
// untyped ones after it.
type conversation struct {
	*turns.Builder
	header
	path  string
	keep  sources.Keep
	place place

	fidelity chroniclev1.Fidelity
	// sent is the time of the last request that had one.
	sent    time.Time
	credits credits
	// autoModel is the model that Auto chose, if the reply says.
	autoModel string
}

func (c *conversation) add(request *node) error {
	if request == nil || !request.openObject() {
		return nil
	}
	c.sent = cmp.Or(extract.Time(request.get("timestamp")), c.sent, c.start)
	c.moveTo(c.sent)
	s := c.Session
	if s.Id == "" {
		c.identify(request)
	}
	s.AgentVersion = cmp.Or(extract.Label(request.get("agent", "extensionVersion")), s.AgentVersion)

	// A request with no message lost its start to a damaged line. Its reply is no other turn's.
	dropped := isSet(request.get("shouldBeRemovedOnSend")) || request.get("isHidden").IsTrue() || request.field("message") == nil
	if prompt, length := typedText(request, c.keep.Prompt); prompt != "" && !dropped {
		c.begin(request, prompt, length)
		s.CustomAgent = cmp.Or(customAgent(request), s.CustomAgent)
	}
	sent := c.Now()
	if !dropped {
		c.addWork(request)
	}
	// What was undone or lost was paid for all the same.
	c.addUsage(request, c.credits.of(request), sent)
	return c.Err()
}

// moveTo sets the time of what follows, and the branch that was checked out then.
func (c *conversation) moveTo(t time.Time) {
	c.At(t)
	c.SetPlace(c.place.at(c.Now().AsTime()))
}

// identify names the session when it meets the first request.
func (c *conversation) identify(first *node) {
	c.fidelity = chroniclev1.Fidelity_FIDELITY_LOG
	name := strings.TrimSuffix(filepath.Base(c.path), filepath.Ext(c.path))
	stored := filepath.Ext(c.path) == ".jsonl" || workspacePath(c.path) != "" || filepath.Base(filepath.Dir(c.path)) == emptyWindowFolder
	if c.id == "" && !stored {
		// Every export has the same file name, but its first request is its own.
		c.fidelity = chroniclev1.Fidelity_FIDELITY_TRANSCRIPT
		name = strings.TrimPrefix(extract.Label(first.get("requestId")), "request_")
		if name == "" {
			name = "export " + string(first.get("timestamp")) + extract.Label(messageText(first))
		}
	}
	c.Session.Id, c.Session.Title, c.Session.StartTime = extract.SessionID(cmp.Or(c.id, name)), c.title, extract.Timestamp(c.start)
}

func (c *conversation) close() error {
	c.addCost(c.credits.unbilled())
	if c.end.After(c.sent) {
		c.At(c.end)
	}
	return c.Close(c.fidelity)
}

// typedText returns a request's prompt if a person typed it, and nothing if a button or the system sent it.
func typedText(request *node, keep int) (text string, length int) {
	for _, flag := range []string{"confirmation", "isSystemInitiated", "hiddenFromTranscript", "requestHiddenFromTranscript"} {
		if isSet(request.get(flag)) {
			return "", 0
		}
	}
	if text, length = extract.Text(messageText(request).Body(), keep); strings.TrimSpace(text) == "" {
		return "", 0
	}
	return text, length
}

func messageText(request *node) rawjson.Value {
	if text := request.get("message", "text"); text != nil {
		return text
	}
	return request.get("message")
}

// customAgent returns the custom mode or chat participant that a request went to, if any.
func customAgent(request *node) string {
	if !request.get("modeInfo", "isBuiltin").IsTrue() {
		if name := extract.Label(request.get("modeInfo", "modeInstructions", "name")); name != "" {
			return name
		}
	}
	id := extract.Label(request.get("agent", "id"))
	if request.get("agent", "isDefault").IsTrue() || strings.HasPrefix(id, "github.copilot.edit") || strings.HasPrefix(id, "setup.") ||
		id == "github.copilot.default" {
		return ""
	}
	return cmp.Or(extract.Label(request.get("agent", "name")), id)
}

// isSet is JavaScript's test of a flag that may be a boolean, a string or an object.
func isSet(v rawjson.Value) bool {
	return v.IsTrue() || v.IsObject() || len(v.Body()) > 0
}
