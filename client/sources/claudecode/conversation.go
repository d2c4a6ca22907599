package claudecode

import (
	"bytes"
	"cmp"
	"regexp"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// A conversation builds a session from its records.
type conversation struct {
	*turns.Builder
	path string
	keep sources.Keep
	// isSubagent is true for a subagent's own log, in which the side chain is the conversation.
	isSubagent bool

	seen logfile.Seen
	// cwd and branch are as the last record spelled them.
	cwd, branch []byte
	// named is true once the person has given the session a title.
	named bool
	// summaries are older versions' titles, by the record that each ends at. That is often another session's.
	summaries map[string]string
	// calls and earlierCalls are the model calls of this turn and of the one before, by their message's id.
	calls, earlierCalls map[string]*chroniclev1.ModelCall
	// command is a slash command that the model has yet to answer. Most are local, and it never does.
	command *command
	// userCommand is the last shell command that the person ran.
	userCommand *chroniclev1.ToolCall
	queue       queue
	fork        fork
	// subagents has the ids of those whose own logs are read, and repeated is the record inside the last progress record.
	subagents map[string]bool
	repeated  record
}

func (c *conversation) add(r *record) {
	id := r.fields.Get("uuid").Body()
	if len(id) > 0 && !c.seen.Add(id) {
		return
	}
	c.suggestTitle(c.summaries[string(id)])
	switch string(r.kind) {
	case "user":
		c.follow(r)
		c.addUser(r)
	case "assistant":
		c.follow(r)
		c.addAssistant(r)
	case "attachment":
		queued := r.fields.Get("attachment")
		if string(queued.Get("type").Body()) == "queued_command" && !c.bySubagent(r) && !queued.Get("isMeta").IsTrue() {
			c.follow(r)
			var s rawjson.Scanner
			s.Reset(queued.Get("prompt"))
			r.decodeContent(&s)
			c.addTyped(r)
		}
	case "queue-operation":
		c.queue.apply(r)
	case "progress":
		c.addProgress(r)
	case "system":
		if string(r.fields.Get("subtype").Body()) == "compact_boundary" && !c.bySubagent(r) {
			c.follow(r)
			c.addCompaction(r.fields.Get("compactMetadata"))
		}
	case "custom-title":
		c.Session.Title, c.named = r.label("customTitle"), true
	case "ai-title":
		c.suggestTitle(r.label("aiTitle"))
	case "summary":
		if leaf := r.fields.Get("leafUuid").Body(); len(leaf) == 0 || c.seen.Has(leaf) {
			c.suggestTitle(r.label("summary"))
		} else if len(c.summaries) < limits.TurnItems {
			c.summaries[string(leaf)] = r.label("summary")
		}
	case "agent-setting":
		c.Session.CustomAgent = r.label("agentSetting")
	}
}

func (c *conversation) suggestTitle(title string) {
	if title != "" && !c.named {
		c.Session.Title = title
	}
}

func (c *conversation) bySubagent(r *record) bool {
	return r.delegated || !c.isSubagent && r.is("isSidechain")
}

// follow takes the time and place from a record.
func (c *conversation) follow(r *record) {
	c.At(extract.Time(r.fields.Get("timestamp")))
	if c.Session.AgentVersion == "" {
		c.Session.AgentVersion = r.label("version")
	}
	if c.bySubagent(r) {
		return
	}
	if cwd := r.fields.Get("cwd"); cwd != nil && !bytes.Equal(cwd, c.cwd) {
		c.cwd = append(c.cwd[:0], cwd...)
		c.Move(extract.Label(cwd))
	}
	if branch := r.fields.Get("gitBranch"); branch != nil && !bytes.Equal(branch, c.branch) {
		c.branch = append(c.branch[:0], branch...)
		c.SetBranch(extract.Label(branch))
	}
}

func (c *conversation) addUser(r *record) {
	results := false
	for _, b := range r.blocks {
		if string(b.kind) == "tool_result" {
			results = true
			if call := c.Tool(string(b.id)); call != nil {
				finishTool(call, b)
				takePatch(call, r.fields.Get("toolUseResult"))
				c.addAnswered(call, b.text, r.fields.Get("toolUseResult"))
			}
		}
	}
	switch {
	case len(r.blocks) == 0, r.is("isMeta"), c.bySubagent(r):
	case results:
		c.addBesideResults(r)
	case r.is("isCompactSummary"):
		c.Summarize(r.blocks[0].text)
	default:
		c.addTyped(r)
	}
}

var uuid = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// begin starts a turn. The session goes by its file's name, since a fork's records may have their parent's id.
func (c *conversation) begin(r *record, text string, length int) {
	if name := sources.Stem(c.path); c.Prompts == 0 {
		if !uuid.MatchString(name) {
			name = cmp.Or(r.label("sessionId"), name)
		}
		c.Session.Id = extract.SessionID(name)
	}
	c.earlierCalls, c.calls = c.calls, map[string]*chroniclev1.ModelCall{}
	c.flushPending()
	c.Prompt(text, length)
	c.Turn().Mode = r.label("permissionMode")
	c.Turn().Inherited = !c.isSubagent && c.fork.copied(c, r)
}

func (c *conversation) addAssistant(r *record) {
	bySubagent := c.bySubagent(r)
	if string(r.message.Get("model").Body()) == "<synthetic>" {
		if r.is("isApiErrorMessage") && len(r.blocks) > 0 && !bySubagent {
			c.Fail(extract.PlainLabel(r.blocks[0].text.Decode()))
		}
		return
	}
	if c.command != nil && !bySubagent {
		c.answerCommand(r)
	}
	if !bySubagent {
		c.flushPending()
	}
	if c.isSubagent && c.Prompts == 0 { // one that carries on from its parent's context has no prompt
		c.begin(r, "", 0)
	}
	c.addCall(r, bySubagent)
	for _, b := range r.blocks {
		switch {
		case string(b.kind) == "tool_use":
			c.startTool(b, bySubagent)
		case string(b.kind) == "text" && !bySubagent:
			c.Reply(b.text)
		}
	}
}

// addCall counts a response once. It is written as a record for each block, and the output tokens may grow.
func (c *conversation) addCall(r *record, bySubagent bool) {
	id := r.message.Get("id").Body()
	call := cmp.Or(c.calls[string(id)], c.earlierCalls[string(id)])
	if call == nil {
		call = &chroniclev1.ModelCall{
			Id: extract.Label(r.message.Get("id")), Model: extract.Label(r.message.Get("model")),
			RequestCount: 1, BySubagent: bySubagent, OwnProvider: true,
		}
		if c.AddCall(call); len(id) > 0 {
			c.calls[string(id)] = call
		}
	}
	used := &chroniclev1.Usage{}
	for key, v := range r.message.Get("usage").Members() {
		switch string(key) {
		case "input_tokens":
			used.InputTokens = extract.Tokens(v)
		case "output_tokens":
			used.OutputTokens = extract.Tokens(v)
		case "cache_read_input_tokens":
			used.CacheReadTokens = extract.Tokens(v)
		case "cache_creation_input_tokens":
			used.CacheWriteTokens = extract.Tokens(v)
		}
	}
	// Anthropic's input leaves the cache out.
	used.InputTokens = extract.Sum(used.InputTokens, extract.Sum(used.CacheReadTokens, used.CacheWriteTokens))
	if (used.InputTokens != nil || used.OutputTokens != nil) && used.GetOutputTokens() >= call.Usage.GetOutputTokens() {
		call.Usage, call.Basis = used, chroniclev1.UsageBasis_USAGE_BASIS_CALL
	}
}

func (c *conversation) addCompaction(metadata rawjson.Value) {
	c.Turn().Compactions = turns.Append(c.Turn().Compactions, &chroniclev1.Compaction{
		Time:         c.Now(),
		Trigger:      extract.Label(metadata.Get("trigger")),
		TokensBefore: extract.OrZero(extract.Tokens(metadata.Get("preTokens"))),
		TokensAfter:  extract.OrZero(extract.Tokens(metadata.Get("postTokens"))),
	})
}
