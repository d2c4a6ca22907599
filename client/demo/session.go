package demo

import (
	"fmt"
	"hash/crc32"
	"strings"
	"time"
)

// A session tells a Copilot CLI session step by step.
type session struct {
	log
	project
	branch, title string
}

// start begins a session some time before the end of the week.
func (w *week) start(ago time.Duration, p project, branch string, m model, title string) *session {
	s := &session{project: p, branch: branch, title: title}
	s.log = log{id: idOf(title, ago), model: m, at: w.now.Add(-ago), context: systemTokens + toolTokens}
	s.event("session.start", object{
		"sessionId": s.id, "version": 1, "producer": "copilot-agent", "copilotVersion": "1.0.102", "startTime": s.at, "selectedModel": m.id,
		"context": object{"cwd": p.folder, "gitRoot": p.folder, "repository": p.repository, "branch": branch, "hostType": "github"},
	})
	w.sessions = append(w.sessions, s)
	return s
}

func (s *session) ask(prompt string) *session {
	s.at = s.at.Add(90 * time.Second)
	s.event("user.message", object{"content": prompt})
	s.context += len(prompt) / bytesPerToken
	return s
}

func (s *session) reply(text string) *session {
	s.callModel(150 + len(text))
	s.event("assistant.message", object{"messageId": idOf(s.id, s.count), "content": text})
	return s
}

func (s *session) abort() *session {
	s.event("abort", object{"reason": "user_initiated"})
	return s
}

func (s *session) stepAway(d time.Duration) *session {
	s.at = s.at.Add(d)
	return s
}

func (s *session) search(patterns ...string) *session {
	for _, pattern := range patterns {
		s.tool("grep", object{"pattern": pattern}, 90, strings.Repeat(pattern+"\n", 40))
	}
	return s
}

func (s *session) read(paths ...string) *session {
	for _, path := range paths {
		lines := 120 + int(crc32.ChecksumIEEE([]byte(path))%240)
		s.tool("view", object{"path": s.folder + "/" + path}, 80, strings.Repeat("// a line of the file, as read\n", lines))
	}
	return s
}

func (s *session) edit(paths ...string) *session {
	for _, path := range paths {
		s.tool("edit", object{"path": s.folder + "/" + path}, 700, "File updated.")
	}
	return s
}

// replace is an edit whose text is in the log.
func (s *session) replace(path, before, after string) *session {
	s.tool("edit", object{"path": s.folder + "/" + path, "old_str": before, "new_str": after}, 700, "File updated.")
	return s
}

func (s *session) exit(code int, command, output string) *session {
	s.tool("bash", object{"command": command}, 110, fmt.Sprintf("%s\n<shellId: 0 completed with exit code %d>", output, code))
	return s
}

func (s *session) run(command, output string) *session { return s.exit(0, command, output) }

func (s *session) fail(command, output string) *session { return s.exit(1, command, output) }

func (s *session) commit(subject string) *session {
	return s.run(fmt.Sprintf("git commit -am %q", subject), fmt.Sprintf("[%s %s] %s", s.branch, idOf(subject)[:7], subject))
}

func (s *session) push() *session {
	return s.run("git push -u origin HEAD", " * [new branch]      HEAD -> "+s.branch)
}

func (s *session) openPull(number int, title string) *session {
	return s.push().run(fmt.Sprintf("gh pr create --title %q --fill", title), fmt.Sprintf("https://github.com/%s/pull/%d", s.repository, number))
}

func (s *session) merge(number int, title string) *session {
	return s.run(fmt.Sprintf("gh pr merge %d --squash", number), fmt.Sprintf("✓ Squashed and merged pull request %s#%d (%s)", s.repository, number, title))
}

func (s *session) readIssue(number int, title string) *session {
	return s.run(fmt.Sprint("gh issue view ", number), fmt.Sprintf("title:\t%s\nstate:\tOPEN\nnumber:\t%d", title, number))
}
