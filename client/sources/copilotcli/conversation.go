package copilotcli

import (
	"bytes"
	"cmp"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// A conversation tells a Builder what each event means.
type conversation struct {
	*turns.Builder
	folder *folder
	// billing receives the Builder's turns, and adds their usage.
	billing *billing

	place       turns.Place
	mode        string
	checkpoints int32
	// idle is true from an exit or resume until the agent works again. What happens then still
	// belongs to the last turn, but does not stretch it.
	idle bool
	// shells names, by call id, the shell that a running call reads from or writes to.
	shells map[string]string
}

func newConversation(f *folder, keep sources.Keep, modified time.Time) *conversation {
	c := &conversation{folder: f, billing: &billing{records: map[int]*records{}}, shells: map[string]string{}}
	c.Builder = turns.New(&chroniclev1.Session{Agent: agent.CopilotCLI}, modified, keep, c.billing)
	c.moveTo(f.place())
	return c
}

func (c *conversation) add(e *event) {
	c.At(e.time)
	if c.addSessionEvent(e) {
		return
	}
	switch string(e.kind) {
	case "user.message":
		c.addMessage(e)
	case "command.queued":
		c.Say(turns.Command, e.data.Get("command").Body())
	case "assistant.message":
		c.addReply(e)
	case "tool.execution_start", "tool.user_requested":
		c.startTool(e)
	case "tool.execution_complete":
		c.completeTool(e)
	case "permission.completed":
		c.addDecision(e)
	default:
		if c.addWork(e) && !c.idle {
			c.Extend()
		}
	}
}

// addSessionEvent reports false for an event that belongs to a turn.
func (c *conversation) addSessionEvent(e *event) bool {
	s := c.Session
	switch string(e.kind) {
	case "session.start":
		s.Id = cmp.Or(s.Id, extract.Label(e.data.Get("sessionId")))
		s.StartTime = cmp.Or(s.StartTime, extract.Timestamp(extract.Time(e.data.Get("startTime"))))
		if version := extract.Label(e.data.Get("copilotVersion")); version != "unknown" {
			s.AgentVersion = version
		}
		c.moveTo(moved(c.place, e.data.Get("context").Get))
	case "session.resume", "session.shutdown":
		c.idle = true
		c.ForgetTools()
		clear(c.shells)
		c.moveTo(moved(c.place, e.data.Get("context").Get))
	case "session.context_changed":
		if !e.bySubagent() {
			c.moveTo(moved(c.place, e.data.Get))
		}
	case "session.handoff":
		c.moveTo(handedOff(c.place, e.data.Get("repository")))
	case "session.mode_changed":
		c.mode = extract.Label(e.data.Get("newMode"))
	case "subagent.selected":
		if !e.bySubagent() {
			s.CustomAgent = extract.Label(e.data.Get("agentName"))
		}
	case "result":
		s.Id = cmp.Or(s.Id, extract.Label(e.sessionID))
	default:
		return false
	}
	return true
}

func (c *conversation) moveTo(p turns.Place) {
	c.place = p
	c.SetPlace(p)
}

// addWork takes the events that can also come while the agent is idle. It reports false for any other.
func (c *conversation) addWork(e *event) bool {
	switch t := c.Turn(); string(e.kind) {
	case "session.usage_record":
		c.addRecord(e)
	case "skill.invoked":
		c.AddSkill(extract.Label(e.data.Get("name")))
	case "subagent.started":
		t.Subagents = turns.Append(t.Subagents, cmp.Or(extract.Label(e.data.Get("agentName")), "subagent"))
	case "session.compaction_complete", "session.truncation":
		c.addCompaction(t, e)
	case "session.task_complete", "abort", "session.error":
		if !c.idle && !e.bySubagent() {
			c.addEnding(e)
		}
	default:
		return false
	}
	return true
}

func (c *conversation) addMessage(e *event) {
	if e.prompt == "" {
		if skill, ok := bytes.CutPrefix(e.data.Get("source").Body().Head(256), []byte("skill-")); ok {
			c.AddSkill(string(bytes.ToValidUTF8(skill, nil)))
		}
		return
	}
	c.idle = false
	c.Prompt(e.prompt, e.promptLength)
	t := c.Turn()
	t.Mode, t.Inherited = cmp.Or(extract.Label(e.data.Get("agentMode")), c.mode), e.copied
	for item := range e.data.Get("attachments").Items() {
		attachment := &chroniclev1.Attachment{Kind: extract.Label(item.Get("type"))}
		for _, key := range []string{"path", "filePath", "url", "displayName", "title"} {
			attachment.Name = cmp.Or(attachment.Name, extract.Label(item.Get(key)))
		}
		if attachment.Kind != "" || attachment.Name != "" {
			t.Attachments = turns.Append(t.Attachments, attachment)
		}
	}
}

func (c *conversation) addReply(e *event) {
	if c.idle = false; e.bySubagent() {
		c.Extend()
		return
	}
	// Even a message that only calls tools shows that the agent recovered.
	if t := c.Turn(); t.Outcome == chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED {
		t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED, ""
	}
	c.Reply(e.data.Get("content").Body())
}

func (c *conversation) addEnding(e *event) {
	switch string(e.kind) {
	case "abort":
		c.Abort()
	case "session.error":
		c.Fail(cmp.Or(extract.Label(e.data.Get("message")), extract.Label(e.data.Get("errorType"))))
	case "session.task_complete":
		c.Reply(e.data.Get("summary").Body())
		t := c.Turn()
		t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED, ""
		if outcome := extract.Label(e.data.Get("outcome")); !e.data.Get("success").IsFalse() && cmp.Or(outcome, "completed") == "completed" {
			t.Outcome = chroniclev1.TurnOutcome_TURN_OUTCOME_TASK_COMPLETED
		}
	}
}

// sessionID returns the id that the log gives, or else the one that its path gives.
func (c *conversation) sessionID() string {
	return extract.SessionID(cmp.Or(c.Session.Id, c.folder.sessionName()))
}

// finish sends the remaining turns, once the log has ended. It returns their session, or nil if nothing was typed.
func (c *conversation) finish(sink sources.Sink) (*chroniclev1.Session, error) {
	if c.Prompts == 0 {
		return nil, nil
	}
	t := c.Turn()
	for _, checkpoint := range c.folder.unclaimedCheckpoints() {
		t.Checkpoints = turns.Append(t.Checkpoints, checkpoint)
	}
	if err := c.Close(chroniclev1.Fidelity_FIDELITY_LOG); err != nil {
		return nil, err
	}
	c.billing.ledger.close()
	err := c.billing.send(sink, c.sessionID)
	c.Session.Id, c.Session.Title = c.billing.sessionID, c.folder.title()
	return c.Session, err
}

// send sends the remaining turns and the session of a whole log.
func (c *conversation) send(sink sources.Sink) error {
	session, err := c.finish(sink)
	if session == nil || err != nil {
		return err
	}
	return sink.Session(session, chroniclev1.Fidelity_FIDELITY_LOG)
}

// addWithUsage gives an event to the ledger too, for a log that is read in one pass.
func (c *conversation) addWithUsage(e *event) error {
	c.billing.ledger.add(e)
	c.add(e)
	return nil
}
