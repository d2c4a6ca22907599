package gitrepo

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Branches is the history of which branch a working tree was on.
type Branches struct {
	switches []branchSwitch
	current  string
}

type branchSwitch struct {
	at   time.Time
	from string
}

// Branches reads the checkout's reflog, which git keeps for 90 days by default.
func (c Checkout) Branches() Branches {
	history := Branches{current: c.Branch}
	if c.GitDir == "" {
		return history
	}
	for line := range strings.Lines(readFile(filepath.Join(c.GitDir, "logs", "HEAD"))) {
		// OLD NEW NAME <EMAIL> SECONDS ZONE<tab>checkout: moving from A to B
		who, move, ok := strings.Cut(line, "\tcheckout: moving from ")
		if !ok {
			continue
		}
		fields := strings.Fields(who)
		if len(fields) < 2 {
			continue
		}
		seconds, err := strconv.ParseInt(fields[len(fields)-2], 10, 64)
		if err != nil {
			continue
		}
		from, _, _ := strings.Cut(move, " to ")
		if from == fields[0] { // detached at that commit
			from = ""
		}
		history.switches = append(history.switches, branchSwitch{time.Unix(seconds, 0), strings.ToValidUTF8(from, "\ufffd")})
	}
	return history
}

// At returns the branch at a time, or the earliest one known for a time before the history starts.
func (b Branches) At(t time.Time) string {
	for _, s := range b.switches {
		if s.at.After(t) {
			return s.from
		}
	}
	return b.current
}
