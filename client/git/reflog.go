package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A Move is an entry of a reflog: a ref came to name a commit.
type Move struct {
	SHA  string
	Time time.Time
	// Branch is the branch that a commit was made on, if that is known.
	Branch string
}

// Reflogs is what a clone's reflogs remember, which is the last 90 days by default.
type Reflogs struct {
	// Made has the commits that were made here, even if no ref leads to them now.
	Made []Move
	// Remote has the commits that a remote was seen to have, by pushing or by fetching.
	Remote []Move
}

// Reflogs reads the clone's reflogs. A clone without any, or with reftables, gives none.
func (c Clone) Reflogs() Reflogs {
	var logs Reflogs
	for _, dir := range c.worktreeDirs() {
		logs.Made = append(logs.Made, commitsOnHead(dir)...)
	}
	// A branch's own log outlives the worktree in which it was checked out.
	eachLog(filepath.Join(c.Dir, "logs", "refs", "heads"), func(branch string, move Move, message string) {
		if move.Branch = branch; strings.HasPrefix(message, "commit") {
			logs.Made = append(logs.Made, move)
		}
	})
	eachLog(filepath.Join(c.Dir, "logs", "refs", "remotes"), func(_ string, move Move, _ string) { logs.Remote = append(logs.Remote, move) })
	return logs
}

// commitsOnHead returns the commits that were made in a working tree. Its log outlives the branches that it was on.
func commitsOnHead(dir string) []Move {
	var made []Move
	// Each switch names the branch that was left, which is the one that the commits since the last switch were on.
	since := 0
	name := func(branch string) {
		for ; since < len(made); since++ {
			if !IsSHA(branch) {
				made[since].Branch = branch
			}
		}
	}
	readLog(filepath.Join(dir, "logs", "HEAD"), func(move Move, message string) {
		if switched, ok := strings.CutPrefix(message, "checkout: moving from "); ok {
			from, _, _ := strings.Cut(switched, " to ")
			name(from)
		} else if strings.HasPrefix(message, "commit") {
			made = append(made, move)
		}
	})
	head, _ := os.ReadFile(filepath.Join(dir, "HEAD")) // without one, the branch is unknown
	if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/"); ok {
		name(strings.ToValidUTF8(branch, "\ufffd"))
	}
	return made
}

func eachLog(dir string, visit func(name string, move Move, message string)) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			name := strings.ToValidUTF8(filepath.ToSlash(path[len(dir)+1:]), "\ufffd")
			readLog(path, func(move Move, message string) { visit(name, move, message) })
		}
		return nil // a log that cannot be read says nothing
	})
}

// readLog reads lines of the form "OLD NEW NAME <EMAIL> SECONDS ZONE<tab>MESSAGE".
func readLog(path string, visit func(move Move, message string)) {
	text, _ := os.ReadFile(path) // a log that cannot be read says nothing
	for line := range strings.Lines(strings.ToValidUTF8(string(text), "\ufffd")) {
		who, message, _ := strings.Cut(strings.TrimSpace(line), "\t")
		fields := strings.Fields(who)
		if len(fields) < 4 || !IsSHA(fields[1]) {
			continue
		}
		if seconds, err := strconv.ParseInt(fields[len(fields)-2], 10, 64); err == nil {
			visit(Move{SHA: fields[1], Time: time.Unix(seconds, 0)}, message)
		}
	}
}
