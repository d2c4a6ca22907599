package codex

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/gitremote"
)

// A record is one line of a rollout. It is valid only until the next line is read.
type record struct {
	kind      rawjson.String
	timestamp rawjson.Value
	payload   rawjson.Object
}

// decode reads a line, and reports whether it is a record. The lines of early versions are bare payloads.
func (r *record) decode(s *rawjson.Scanner) bool {
	*r = record{payload: r.payload[:0]}
	wrapped := false
	for key := range s.Members() {
		switch string(key) {
		case "type":
			r.kind = s.Value().Body()
		case "timestamp":
			r.timestamp = s.Value()
		case "payload":
			wrapped, r.payload = true, r.payload[:0]
			for key := range s.Members() {
				r.payload.Add(key, s.Value())
			}
		default:
			r.payload.Add(key, s.Value())
		}
	}
	if len(r.kind) == 0 && !wrapped && r.timestamp != nil && r.payload.Get("id") != nil {
		r.kind = rawjson.String("session_meta")
	}
	return len(r.kind) > 0 || r.payload.Get("record_type") != nil
}

func (r *record) label(key string) string { return extract.Label(r.payload.Get(key)) }

// A conversation builds a session from its records.
type conversation struct {
	*turns.Builder
	keep sources.Keep

	described, isSubagent, isFork bool
	// born is when the session began, and turnBorn when the turn did, going by their ids.
	born, turnBorn time.Time
	model, mode    string
	// promptsIn is the kind of event that this rollout's prompts are taken from.
	promptsIn string
	// pending is a user message that is a prompt unless an event repeats it.
	pending *pendingPrompt
	// total is the running count of tokens.
	total [counters]int64
	// itemized is the call of the last token_usage_record, until the running count has grown after it.
	itemized *chroniclev1.ModelCall
	tier     chroniclev1.ServiceTier
	// goesOn is true if the count goes on from that of another rollout.
	goesOn bool
	// processes are the commands that were still running when their call returned, and polls the calls
	// that wait for more of their output.
	processes map[string]*chroniclev1.ToolCall
	polls     map[*chroniclev1.ToolCall]string
	// masked has the ids of the latest questions whose answers are typed unseen, as a password is.
	masked []string
}

type pendingPrompt struct {
	text   string
	length int
	sent   time.Time
}

func (c *conversation) add(r *record) {
	c.At(extract.Time(r.timestamp))
	kind := r.kind
	if string(kind) == "event_msg" || string(kind) == "response_item" {
		kind = r.payload.Get("type").Body()
	}
	switch string(kind) {
	case "session_meta":
		c.describe(r)
	case "turn_context":
		c.model, c.mode = cmp.Or(r.label("model"), c.model), extract.Label(r.payload.Get("collaboration_mode").Get("mode"))
		c.Move(r.label("cwd"))
	case "task_started":
		c.turnBorn, c.mode = timeInID(r.label("turn_id")), r.label("collaboration_mode_kind")
		if c.isSubagent { // it may be given its task in a message that is not a user's
			c.begin("", 0)
		}
	case "user_message":
		c.addPrompt("user_message", r.payload.Get("message").Body())
	case "item_completed":
		c.addItem(r.payload.Get("item"))
	case "message":
		c.addMessage(r)
	case "agent_message":
		c.beginPending()
		c.Reply(r.payload.Get("message").Body())
	case "function_call", "custom_tool_call", "local_shell_call":
		c.beginPending()
		c.startTool(r)
	case "web_search_call":
		c.beginPending()
		c.StartTool("", &chroniclev1.ToolCall{
			Name: "web_search", Outcome: chroniclev1.ToolOutcome_TOOL_OUTCOME_SUCCEEDED, Target: extract.Command(r.payload.Get("action").First("query", "url")),
		})
	case "function_call_output", "custom_tool_call_output":
		c.finishTool(r)
	case "patch_apply_end":
		c.addChanges(r.label("call_id"), r.payload.Get("changes"), !r.payload.Get("success").IsFalse())
	case "token_count":
		c.addTokens(r.payload.Get("info"))
	case "token_usage_record":
		c.addUsageRecord(r)
	case "thread_settings_applied":
		if settings := r.payload.Get("thread_settings"); settings.IsObject() && !c.isAnothers(r) {
			c.tier = tiers[extract.Label(settings.Get("service_tier"))]
		}
	case "compacted":
		if id := r.label("compaction_response_id"); id != "" && id == c.itemized.GetId() {
			c.itemized.Compaction = true
		}
		c.Turn().Compactions = turns.Append(c.Turn().Compactions, &chroniclev1.Compaction{Time: c.Now()})
		c.Summarize(r.payload.Get("message").Body())
	case "turn_aborted":
		c.Abort()
	case "error":
		c.Fail(r.label("message"))
	case "thread_name_updated":
		if !c.isAnothers(r) {
			c.Session.Title = r.label("thread_name")
		}
	}
}

// isAnothers reports whether a record names another thread, as those that a fork copied do.
func (c *conversation) isAnothers(r *record) bool {
	id := r.label("thread_id")
	return id != "" && extract.SessionID(id) != c.Session.Id
}

// describe takes the first session_meta only: a fork goes on with a copy of its parent's.
func (c *conversation) describe(r *record) {
	if c.described || c.Prompts > 0 {
		return
	}
	c.described, c.isSubagent = true, readLineage(r.payload).isSubagent
	c.isFork = c.isSubagent || r.label("forked_from_id") != ""
	c.Session.Id = extract.SessionID(cmp.Or(r.label("id"), c.Session.Id))
	c.Session.AgentVersion = r.label("cli_version")
	started := extract.Time(r.payload.Get("timestamp"))
	c.Session.StartTime, c.born = extract.Timestamp(started), cmp.Or(timeInID(c.Session.Id), started)

	git := r.payload.Get("git")
	remote, _ := gitremote.Parse(extract.Label(git.Get("repository_url")))
	c.Move(r.label("cwd"))
	c.SetRemote(remote)
	c.SetBranch(extract.Label(git.Get("branch")))
}

// addPrompt takes prompts from one kind of event only, as some versions write two.
func (c *conversation) addPrompt(kind string, raw rawjson.String) {
	if c.promptsIn = cmp.Or(c.promptsIn, kind); c.promptsIn != kind {
		return
	}
	c.pending = nil
	if text, length := extract.Text(request(raw), c.keep.Prompt); strings.TrimSpace(text) != "" {
		c.begin(text, length)
	}
}

// request cuts off the lists of files and tabs that the editor extension and the app put before a prompt, each under a heading.
func request(raw rawjson.String) rawjson.String {
	if start := bytes.TrimLeft(bytes.TrimPrefix(raw, []byte(`\n`)), " "); bytes.HasPrefix(start, []byte("# ")) {
		if _, typed, ok := bytes.Cut(raw, []byte(`## My request for Codex:`)); ok {
			return bytes.TrimPrefix(bytes.TrimPrefix(typed, []byte(`\r`)), []byte(`\n`))
		}
	}
	return raw
}

// begin starts a turn. A fork's copies have new times, but their ids are older than the fork's.
func (c *conversation) begin(text string, length int) {
	c.Prompt(text, length)
	t := c.Turn()
	t.Mode = c.mode
	t.Inherited = c.isFork && cmp.Or(c.turnBorn, c.Now().AsTime()).Before(c.born)
}

func (c *conversation) beginPending() {
	if p := c.pending; p != nil {
		now := c.Now().AsTime()
		c.pending = nil
		c.At(p.sent)
		c.begin(p.text, p.length)
		c.At(now)
	}
}

func (c *conversation) addItem(item rawjson.Value) {
	switch string(item.Get("type").Body()) {
	case "UserMessage":
		c.addPrompt("item", firstText(item.Get("content")))
	case "AgentMessage":
		c.Reply(firstText(item.Get("content")))
	case "Plan":
		c.Say(turns.Plan, item.Get("text").Body())
	case "FileChange":
		c.addChanges(extract.Label(item.Get("id")), item.Get("changes"), string(item.Get("status").Body()) == "completed")
	}
}

func (c *conversation) addMessage(r *record) {
	switch role := string(r.payload.Get("role").Body()); {
	case role == "assistant":
		c.beginPending()
		c.Reply(firstText(r.payload.Get("content")))
	case role == "user" && c.promptsIn == "":
		for part := range r.payload.Get("content").Items() {
			raw := part.Get("text").Body()
			if bytes.HasPrefix(raw, []byte("<")) || bytes.HasPrefix(raw, []byte("# AGENTS.md instructions")) {
				continue
			}
			if text, length := extract.Text(request(raw), c.keep.Prompt); strings.TrimSpace(text) != "" {
				c.pending = &pendingPrompt{text, length, c.Now().AsTime()}
			}
		}
	}
}

func firstText(parts rawjson.Value) rawjson.String {
	for part := range parts.Items() {
		if text := part.Get("text").Body(); len(text) > 0 {
			return text
		}
	}
	return nil
}
