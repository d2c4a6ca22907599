package copilotcli

import (
	"bytes"
	"cmp"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// maxHeldTurns is how many later turns a tool call may outlast before it is given up on.
const maxHeldTurns = 64

// A conversation builds a session's turns from its events.
type conversation struct {
	folder *folder
	keep   sources.Keep
	// modified stands in for the time in a log that has none.
	modified time.Time

	// id is the one that session.start gave, and sentID the one that turns were sent under.
	id, sentID           string
	version, customAgent string
	start, first, last   time.Time
	place                place
	mode                 string
	checkpoints          int32

	// turns have not been sent yet. The last is the current one, which exists before the first prompt.
	turns    []*turn
	prompted bool
	// idle is true from an exit or resume until the agent works again. What happens then still
	// belongs to the last turn, but does not stretch it.
	idle  bool
	tools toolCalls
}

func newConversation(f *folder, keep sources.Keep, modified time.Time) *conversation {
	return &conversation{folder: f, keep: keep, modified: modified, place: f.place(), turns: []*turn{newTurn(0)}}
}

func (c *conversation) current() *turn { return c.turns[len(c.turns)-1] }

func (c *conversation) add(e *event) {
	c.first, c.last = cmp.Or(c.first, e.time), extract.Latest(c.last, e.time)
	if c.addSessionEvent(e) {
		return
	}
	t := c.current()
	switch string(e.kind) {
	case "user.message":
		c.addMessage(e)
		return
	case "assistant.message":
		c.idle = false
		t.addReply(e, c.keep.Response)
	case "tool.execution_start":
		c.tools.start(t, e, c.folder)
	case "tool.user_requested":
		c.tools.start(t, e, c.folder)
		return
	case "tool.execution_complete":
		call := c.tools.complete(e, c.folder)
		if call == nil || call.ByUser {
			return
		}
		t = call.turn
	case "permission.completed":
		c.tools.decide(e)
		return
	case "session.usage_record":
		t.addRecord(e, c.id)
	case "skill.invoked":
		t.addSkill(extract.Label(e.data.Get("name")))
	case "subagent.started":
		t.Subagents = appendItem(t.Subagents, cmp.Or(extract.Label(e.data.Get("agentName")), "subagent"))
	case "session.compaction_complete", "session.truncation":
		c.addCompaction(t, e)
	case "session.task_complete", "abort", "session.error":
		if !c.idle && !e.bySubagent() {
			t.addEnding(e, c.keep.Response)
		}
	default:
		return
	}
	// A turn follows the context only while it works: a switch after its reply is the next turn's.
	if !c.idle {
		t.end, t.place = extract.Latest(t.end, e.time), c.place
	}
}

// addSessionEvent reports false for an event that belongs to a turn.
func (c *conversation) addSessionEvent(e *event) bool {
	switch string(e.kind) {
	case "session.start":
		c.id = cmp.Or(c.id, extract.Label(e.data.Get("sessionId")))
		c.start = cmp.Or(c.start, extract.Time(e.data.Get("startTime")))
		if version := extract.Label(e.data.Get("copilotVersion")); version != "unknown" {
			c.version = version
		}
		c.place = c.place.moved(e.data.Get("context").Get)
	case "session.resume", "session.shutdown":
		c.idle = true
		c.tools.abandon()
		c.place = c.place.moved(e.data.Get("context").Get)
	case "session.context_changed":
		if !e.bySubagent() {
			c.place = c.place.moved(e.data.Get)
		}
	case "session.handoff":
		c.place = c.place.handedOff(e.data.Get("repository"))
	case "session.mode_changed":
		c.mode = extract.Label(e.data.Get("newMode"))
	case "subagent.selected":
		if !e.bySubagent() {
			c.customAgent = extract.Label(e.data.Get("agentName"))
		}
	case "result":
		c.id = cmp.Or(c.id, extract.Label(e.sessionID))
	default:
		return false
	}
	return true
}

func (c *conversation) addMessage(e *event) {
	if e.prompt == "" {
		if skill, ok := bytes.CutPrefix(e.data.Get("source").Body().Head(256), []byte("skill-")); ok {
			c.current().addSkill(string(bytes.ToValidUTF8(skill, nil)))
		}
		return
	}
	if c.prompted {
		c.turns = append(c.turns, newTurn(e.turn))
	}
	c.prompted, c.idle = true, false
	c.current().begin(e, c.place, c.mode)
}

// takeEnded removes and returns the turns that no later event can change.
func (c *conversation) takeEnded() []*turn {
	n := 0
	for n < len(c.turns)-1 && (c.turns[n].running == 0 || len(c.turns)-n > maxHeldTurns) {
		c.tools.forget(c.turns[n])
		n++
	}
	ended := c.turns[:n]
	c.turns = c.turns[n:]
	return ended
}

// takeRest returns the remaining turns, once the log has ended.
func (c *conversation) takeRest() []*turn {
	t := c.current()
	for _, checkpoint := range c.folder.unclaimedCheckpoints() {
		t.Checkpoints = appendItem(t.Checkpoints, checkpoint)
	}
	return c.turns
}

func (c *conversation) finish(t *turn) *chroniclev1.Turn {
	return t.finish(cmp.Or(c.first, c.startTime()))
}

func (c *conversation) startTime() time.Time {
	return cmp.Or(c.start, c.first, c.modified)
}

func (c *conversation) sessionID() string {
	if c.sentID == "" {
		c.sentID = extract.SessionID(cmp.Or(c.id, c.folder.sessionName()))
	}
	return c.sentID
}

func (c *conversation) session() *chroniclev1.Session {
	return &chroniclev1.Session{
		Id:             c.sessionID(),
		Agent:          agent.CopilotCLI,
		AgentVersion:   c.version,
		CustomAgent:    c.customAgent,
		Title:          c.folder.title(),
		Repository:     c.place.repository,
		RepositoryHost: c.place.host,
		Branch:         cmp.Or(c.place.branch, c.place.lastBranch),
		Cwd:            c.place.cwd,
		StartTime:      extract.Timestamp(c.startTime()),
		EndTime:        extract.Timestamp(extract.Latest(c.last, c.startTime())),
	}
}
