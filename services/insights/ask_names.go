package insights

import (
	"cmp"
	"context"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

const (
	// recentSessions is how many sessions a plain word is looked up in.
	recentSessions = 300
	// mostLookups bounds the work that one question's names can cause.
	mostLookups = 6
	longestName = 256
)

// knownNames implements question.Names for one request. It keeps the first failure in err.
type knownNames struct {
	ctx    context.Context
	search chroniclev1.SearchServiceClient
	scope  string

	recent  *chroniclev1.ListSessionsResponse
	lookups int
	err     error
}

func (k *knownNames) Repository(name string) bool {
	return k.has(name, &chroniclev1.GetStatsRequest{Repo: name, Scope: k.scope}, func(s *chroniclev1.Session) bool { return isRepository(s.GetRepository(), name) })
}

func (k *knownNames) Branch(name string) bool {
	return k.has(name, &chroniclev1.GetStatsRequest{Branch: name, Scope: k.scope}, func(s *chroniclev1.Session) bool { return s.GetBranch() == name })
}

// has looks through the whole history only for a name with a slash or hyphen, which is seldom a mere word.
func (k *knownNames) has(name string, exact *chroniclev1.GetStatsRequest, test func(*chroniclev1.Session) bool) bool {
	if k.recent == nil && k.err == nil {
		// The caller's own only, since listing a shared session counts as reading it.
		k.recent, k.err = k.search.ListSessions(k.ctx, &chroniclev1.ListSessionsRequest{Limit: recentSessions})
	}
	if slices.ContainsFunc(k.recent.GetSessions(), test) {
		return true
	}
	if k.lookups++; k.lookups > mostLookups || len(name) > longestName || !strings.ContainsAny(name, "/-") && (k.scope == "" || k.scope == "personal") {
		return false
	}
	stats, err := k.search.GetStats(k.ctx, exact)
	k.err = cmp.Or(k.err, err)
	return stats.GetTurnCount() > 0
}
