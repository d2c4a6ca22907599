package link

import (
	"path"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/git/journal"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	"github.com/chronicle/chronicle/internal/session/gitremote"
)

// shortSHA is the fewest characters of a SHA that git prints.
const shortSHA = 7

// A Project is a repository, as its clones describe it.
type Project struct {
	Remote, Upstream gitremote.Remote
}

// Links is what joins some sessions to some commits.
type Links struct {
	projects map[string]Project
	graph    Graph
	changes  []*change
	// changeOf has each commit's change, by SHA.
	changeOf map[string]*change
	sessions map[string][]*turn
	edits    []*edit
	// touching has the changes to each file, by its last name and in order of time.
	touching map[string][]*change
	// merges has the merges of each branch, in order of time.
	merges map[projectBranch][]*journal.Commit
}

type projectBranch struct{ project, branch string }

type turn struct {
	*storagev1.JournalTurn
	session string
	edits   []*edit
	changes []*change
}

type edit struct {
	*storagev1.JournalEdit
	turn *turn
	// change is the first that holds any of its lines.
	change *change
}

// Find links sessions to commits, which are in order of commit time. user has the fingerprints of the
// addresses and names that the person is known to commit under.
func Find(sessions []*storagev1.JournalSession, commits []*journal.Commit, projects map[string]Project, user []uint64) *Links {
	l := &Links{
		projects: projects, graph: Graph{}, changes: groupCopies(commits), changeOf: map[string]*change{},
		sessions: map[string][]*turn{}, touching: map[string][]*change{}, merges: map[projectBranch][]*journal.Commit{},
	}
	for _, c := range l.changes {
		for _, commit := range c.copies {
			l.graph[commit.GetSha()], l.changeOf[commit.GetSha()] = commit, c
		}
		best := c.best()
		for _, file := range best.GetPaths() {
			l.touching[path.Base(file)] = append(l.touching[path.Base(file)], c)
		}
		if merged := best.GetMerges(); merged.GetNumber() != "" && merged.GetBranch() != "" && best.GetLanding().GetReachable() {
			key := projectBranch{best.GetProject(), merged.GetBranch()}
			l.merges[key] = append(l.merges[key], best)
		}
	}
	for _, session := range sessions {
		for _, recorded := range session.GetTurns() {
			t := &turn{JournalTurn: recorded, session: session.GetId()}
			for _, e := range recorded.GetEdits() {
				t.edits = append(t.edits, &edit{JournalEdit: e, turn: t})
			}
			l.sessions[t.session], l.edits = append(l.sessions[t.session], t), append(l.edits, t.edits...)
		}
	}
	l.linkLogged(sessions)
	l.recogniseAuthor(user)
	l.linkLines()
	l.findSquashes()
	for _, c := range l.changes {
		for t := range c.turns {
			if current := c.current(); !slices.Contains(t.changes, current) {
				t.changes = append(t.changes, current)
			}
		}
	}
	return l
}

func (c *change) link(t *turn, weight int) {
	if c.turns == nil {
		c.turns = map[*turn]int{}
	}
	c.turns[t] += weight
}

// linkLogged links the commits that a turn's own commands made: by the SHA that git printed or, where the
// clone has only a rewritten copy or git printed nothing, by subject and time.
func (l *Links) linkLogged(sessions []*storagev1.JournalSession) {
	bySHA, bySubject := map[string]*change{}, map[uint64][]*change{}
	for _, c := range l.changes {
		for _, commit := range c.copies {
			bySHA[commit.GetSha()[:shortSHA]] = c
			bySubject[commit.GetSubjectFingerprint()] = append(bySubject[commit.GetSubjectFingerprint()], c)
		}
	}
	for _, session := range sessions {
		for _, t := range l.sessions[session.GetId()] {
			during := func(at int64) bool { return t.GetStart()-clockSlack <= at && at <= t.GetEnd()+clockSlack }
			for _, logged := range t.GetCommits() {
				c := bySHA[logged.GetSha()[:min(shortSHA, len(logged.GetSha()))]]
				if same := bySubject[logged.GetSubject()]; c == nil && logged.GetSubject() != 0 {
					if i := slices.IndexFunc(same, func(c *change) bool { return during(c.time()) || during(c.first().GetCommitTime()) }); i >= 0 {
						c = same[i]
					}
				}
				if c == nil {
					continue
				}
				c.link(t, 1)
				if c.mine = true; logged.GetSha() != "" {
					c.printed, c.printedBranch = append(c.printed, logged.GetSha()), logged.GetBranch()
				}
			}
		}
	}
}

// recogniseAuthor marks the person's own changes. People commit under several names and addresses, so it
// learns more of those from the commits that were made on this machine.
func (l *Links) recogniseAuthor(user []uint64) {
	known := map[uint64]bool{}
	for _, name := range user {
		known[name] = true
	}
	for _, c := range l.changes {
		// An amended commit has a later commit time, and may be someone else's.
		if first := c.first(); (c.mine || first.GetReflogBranch() != "") && first.GetCommitTime() == first.GetAuthorTime() {
			for _, name := range first.GetAuthor() {
				known[name] = true
			}
		}
	}
	delete(known, 0)
	for _, c := range l.changes {
		c.mine = c.mine || slices.ContainsFunc(c.first().GetAuthor(), func(name uint64) bool { return known[name] })
	}
}

// SameFile reports whether an edit was to the file that has a path in its repository.
func SameFile(e *storagev1.JournalEdit, file string) bool {
	if e.GetRoot() != "" {
		return strings.EqualFold(e.GetPath(), file)
	}
	rest, found := strings.CutSuffix(e.GetPath(), file)
	return found && (rest == "" || strings.HasSuffix(rest, "/"))
}

// Wanted returns the commits whose diffs Find needs: those that change a file of the same name as one that was
// edited before, those that a log names, and the person's own on the trunk, which may be squashes.
func Wanted(sessions []*storagev1.JournalSession, commits []*journal.Commit, user []uint64) []*journal.Commit {
	edited, subjects := map[string][]int64{}, map[uint64]bool{}
	for _, session := range sessions {
		for _, t := range session.GetTurns() {
			for _, e := range t.GetEdits() {
				edited[path.Base(e.GetPath())] = append(edited[path.Base(e.GetPath())], e.GetTime())
			}
			for _, logged := range t.GetCommits() {
				subjects[logged.GetSubject()] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(commits), func(c *journal.Commit) bool {
		if len(c.GetPaths()) == 0 || c.GetLanding().GetUnrelated() {
			return true
		}
		own := c.GetLanding().GetOnTrunk() && slices.ContainsFunc(c.GetAuthor(), func(name uint64) bool { return slices.Contains(user, name) })
		inTime := func(at int64) bool { return c.GetAuthorTime()-Horizon <= at && at <= c.GetCommitTime()+clockSlack }
		return !own && !subjects[c.GetSubjectFingerprint()] &&
			!slices.ContainsFunc(c.GetPaths(), func(file string) bool { return slices.ContainsFunc(edited[path.Base(file)], inTime) })
	})
}
