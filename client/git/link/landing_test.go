package link

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/chronicle/chronicle/client/git"
	"github.com/chronicle/chronicle/client/git/journal"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
)

func TestLand(t *testing.T) {
	graph := Graph{}
	for i, c := range [][3]string{
		{"base", "older", "Start"},
		{"lower", "base", "Lower"},
		{"upper", "lower", "Upper"},
		{"stacked", "lower upper", "Merge pull request #2 from acme/upper"},
		{"direct", "base", "Direct"},
		{"caught-up", "stacked direct", "Merge branch 'dev' into lower"},
		{"merged", "direct caught-up", "Merge pull request #1 from acme/lower"},
		{"squashed", "merged", "Squashed (#3)"},
		{"open", "squashed", "Open"},
		{"further", "open", "Further"},
		{"dropped", "open", "Dropped"},
		{"pages", "", "Publish"},
	} {
		graph[c[0]] = &journal.Commit{JournalCommit: &storagev1.JournalCommit{Sha: c[0], Parents: strings.Fields(c[1]), Merges: ParseMerge(c[2], ""), CommitTime: int64(i)}}
	}
	landings := graph.Land([]git.Ref{
		{Name: "refs/heads/long", SHA: "further"}, {Name: "refs/heads/short", SHA: "open"}, {Name: "refs/heads/gh-pages", SHA: "pages"},
		{Name: "refs/remotes/origin/HEAD", SHA: "squashed", Target: "refs/remotes/origin/dev"}, {Name: "refs/remotes/origin/dev", SHA: "squashed"},
	})
	for sha, want := range map[string]string{
		"direct": "dev trunk ", "lower": "lower trunk merged", "upper": "upper trunk stacked", "squashed": " trunk squashed",
		"open": "short off ", "further": "long off ", "dropped": " lost ", "pages": "gh-pages unrelated ",
	} {
		l, place := landings[sha], "off"
		switch {
		case l.GetOnTrunk():
			place = "trunk"
		case l.GetUnrelated():
			place = "unrelated"
		case !l.GetReachable():
			place = "lost"
		}
		assert.Equal(t, want, fmt.Sprint(l.GetBranch(), " ", place, " ", l.GetMergedBy()), sha)
	}
}
