package vscodechat

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/agent"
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

// A conversation makes turns of a session's requests, and sends them.
type conversation struct {
	header
	path string
	// modified stands in for the time in a log that has none.
	modified time.Time
	keep     sources.Keep
	sink     sources.Sink
	place    place

	fidelity             chroniclev1.Fidelity
	version, customAgent string
	// now is the time of the last request that had one.
	now         time.Time
	branch      string
	credits     credits
	checkpoints int32
	// current is the turn that requests which nobody typed still add to.
	current *turn
}

func (c *conversation) add(request *node) error {
	if request == nil || !request.openObject() {
		return nil
	}
	c.now = cmp.Or(extract.Time(request.get("timestamp")), c.now)
	if c.current == nil {
		c.identify(request)
		c.current = &turn{Turn: &chroniclev1.Turn{}, keep: c.keep}
	}
	c.version = cmp.Or(extract.Label(request.get("agent", "extensionVersion")), c.version)

	// A request with no message lost its start to a damaged line. Its reply is no other turn's.
	dropped := isSet(request.get("shouldBeRemovedOnSend")) || request.get("isHidden").IsTrue() || request.field("message") == nil
	if prompt, length := typedText(request, c.keep.Prompt); prompt != "" && !dropped {
		if c.current.Prompt != "" {
			if err := c.send(); err != nil {
				return err
			}
			c.current = &turn{Turn: &chroniclev1.Turn{}, keep: c.keep}
		}
		c.current.begin(request, prompt, length, c.now)
		c.customAgent = cmp.Or(customAgent(request), c.customAgent)
	}
	if !dropped {
		c.current.addWork(request, c.now)
	}
	// What was undone or lost was paid for all the same.
	c.current.addUsage(request, c.credits.of(request), c.now)
	return nil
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
	c.id = extract.SessionID(cmp.Or(c.id, name))
	c.start = cmp.Or(c.start, c.now)
	c.now = cmp.Or(c.now, c.start)
}

func (c *conversation) send() error {
	t := c.current
	start := cmp.Or(t.start, c.now, c.modified)
	end := extract.Latest(start, t.end)
	c.start, c.end = cmp.Or(c.start, start), extract.Latest(c.end, end)

	t.Time, t.EndTime = extract.Timestamp(start), extract.Timestamp(end)
	t.Repository, t.Branch = c.place.Repository, c.place.branchAt(end)
	c.branch = cmp.Or(t.Branch, c.branch)
	if c.place.cwd != "" {
		t.Workspace = &chroniclev1.Workspace{Cwd: c.place.cwd, Root: c.place.root}
	}
	for _, call := range t.ModelCalls {
		call.Time = cmp.Or(call.Time, extract.Timestamp(start))
	}
	for _, checkpoint := range t.Checkpoints {
		c.checkpoints++
		checkpoint.Number = c.checkpoints
	}
	return c.sink.Turn(c.id, t.Turn)
}

func (c *conversation) close() error {
	if c.current == nil || c.current.Prompt == "" {
		return nil
	}
	c.current.addCost(c.credits.unbilled())
	if err := c.send(); err != nil {
		return err
	}
	return c.sink.Session(&chroniclev1.Session{
		Id:             c.id,
		Agent:          agent.VSCode,
		AgentVersion:   c.version,
		CustomAgent:    c.customAgent,
		Title:          c.title,
		Repository:     c.place.Repository,
		RepositoryHost: c.place.Host,
		Branch:         c.branch,
		Cwd:            c.place.cwd,
		StartTime:      extract.Timestamp(c.start),
		EndTime:        extract.Timestamp(c.end),
	}, c.fidelity)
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
