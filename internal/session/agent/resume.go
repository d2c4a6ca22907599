package agent

import (
	"regexp"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// plainPath matches a path that means the same to every shell without quotes.
var plainPath = regexp.MustCompile(`^/[\w./-]*$`)

// ResumeCommand returns a command line that resumes a session from any folder or, if its agent has none, a hint
// at what to do.
func ResumeCommand(session *chroniclev1.Session) (line, hint string) {
	command, hint := Resume(session.GetAgent(), session.GetId())
	switch line = strings.Join(command, " "); {
	case !profiles[session.GetAgent()].needsFolder || session.GetCwd() == "":
		return line, hint
	case plainPath.MatchString(session.GetCwd()):
		return "cd " + session.GetCwd() + " && " + line, ""
	}
	// Shells do not agree on how to quote any other path.
	return "chronicle resume " + session.GetId(), ""
}

// ResumeWithoutPath is like ResumeCommand for text that others will read, where a path has no place.
func ResumeWithoutPath(session *chroniclev1.Session) string {
	if profiles[session.GetAgent()].needsFolder && session.GetResumeCommand() != "" {
		return "chronicle resume " + session.GetId()
	}
	return session.GetResumeCommand()
}
