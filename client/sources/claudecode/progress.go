package claudecode

import (
	"path/filepath"
	"strings"

	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// addProgress takes a subagent's record that the session's own log repeats. That is the only trace of the
// subagent's work if its log is missing.
func (c *conversation) addProgress(r *record) {
	var data rawjson.Object
	data.Reset(r.fields.Get("data"))
	if string(data.Get("type").Body()) != "agent_progress" || c.hasOwnLog(extract.Label(data.Get("agentId"))) {
		return
	}
	var s rawjson.Scanner
	s.Reset(data.Get("message"))
	if !c.repeated.decode(&s) {
		return
	}
	if id := c.repeated.fields.Get("uuid").Body(); len(id) > 0 && !c.seen.Add(id) {
		return
	}
	c.repeated.delegated = true
	c.At(extract.Time(r.fields.Get("timestamp")))
	switch string(c.repeated.kind) {
	case "user":
		c.addUser(&c.repeated)
	case "assistant":
		c.addAssistant(&c.repeated)
	}
}

// hasOwnLog reports whether a subagent's log is there to be read.
func (c *conversation) hasOwnLog(agent string) bool {
	if c.subagents == nil {
		c.subagents = map[string]bool{}
		for _, log := range subagentLogs(c.path) {
			c.subagents[strings.TrimSuffix(strings.TrimPrefix(filepath.Base(log), "agent-"), ".jsonl")] = true
		}
	}
	return c.subagents[agent]
}
