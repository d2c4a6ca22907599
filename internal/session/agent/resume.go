package agent

import (
	"regexp"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Resume returns the command that resumes a session or, if its agent has none, a hint at what to do.
// The API allows only session ids that no shell gives a meaning to, so the arguments need no quoting.
func Resume(id, sessionID string) (command []string, hint string) {
	p := Get(id)
	if p.Resume == nil {
		return nil, p.ResumeHint
	}
	return p.Resume(sessionID), ""
}

// plainPath matches a path that means the same to every shell without quotes.
var plainPath = regexp.MustCompile(`^/[\w./-]*$`)

// ResumeCommand returns a command line that resumes a session from any folder or, if its agent has none, a hint
// at what to do.
func ResumeCommand(session *chroniclev1.Session) (line, hint string) {
	command, hint := Resume(session.GetAgent(), session.GetId())
	switch line = strings.Join(command, " "); {
	case !Get(session.GetAgent()).ResumeNeedsFolder || session.GetCwd() == "":
		return line, hint
	case plainPath.MatchString(session.GetCwd()):
		return "cd " + session.GetCwd() + " && " + line, ""
	}
	// Shells do not agree on how to quote any other path.
	return "chronicle resume " + session.GetId(), ""
}

// ResumeWithoutPath is like ResumeCommand for text that others will read, where a path has no place.
func ResumeWithoutPath(session *chroniclev1.Session) string {
	if Get(session.GetAgent()).ResumeNeedsFolder && session.GetResumeCommand() != "" {
		return "chronicle resume " + session.GetId()
	}
	return session.GetResumeCommand()
}
