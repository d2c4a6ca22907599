// Package exclusion decides which sessions stay off the server. The client and ingest apply the same rules.
package exclusion

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// Reason says which rule excludes a session, or returns "" if none does.
func Reason(rules *chroniclev1.Exclusions, session *chroniclev1.SessionCopies) string {
	for _, name := range rules.GetAgents() {
		if agent.ID(name) == session.GetAgent() {
			return "agent " + name
		}
	}
	for _, glob := range rules.GetRepositories() {
		if slices.ContainsFunc(session.GetRepositories(), func(repository string) bool { return matchesRepository(glob, repository) }) {
			return "repository " + glob
		}
	}
	for _, glob := range rules.GetFolders() {
		covers := func(folder string) bool { return folder != "" && within(glob, folder) }
		if covers(session.GetCwd()) || slices.ContainsFunc(session.GetFolders(), covers) {
			return "folder " + glob
		}
	}
	return ""
}

// Valid reports whether a glob is well formed.
func Valid(glob string) bool { return doublestar.ValidatePattern(normal(glob)) }

// matchesRepository errs on the side of keeping work private: a glob may name the repository with
// or without its owner, and with its host or as a clone URL.
func matchesRepository(glob, repository string) bool {
	glob = strings.TrimSuffix(normal(glob), ".git")
	if _, rest, isURL := strings.Cut(glob, "://"); isURL {
		glob = rest
	}
	if host, rest, found := strings.Cut(strings.Replace(glob, ":", "/", 1), "/"); found && strings.Contains(host, ".") && within(rest, repository) {
		return true
	}
	return repository != "" && (within(glob, repository) || within(glob, path.Base(repository)))
}

// within reports whether name, or a folder above it, matches the glob.
func within(glob, name string) bool {
	return normal(glob) != "" && doublestar.MatchUnvalidated(normal(glob)+"/**", normal(name)+"/x")
}

func normal(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")), "/")
}
