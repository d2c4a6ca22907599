package link

import (
	"cmp"
	"path"
	"slices"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// The states of an edit, by shorter names.
const (
	Unknown     = chroniclev1.EditState_EDIT_STATE_UNSPECIFIED
	Committed   = chroniclev1.EditState_EDIT_STATE_COMMITTED
	Uncommitted = chroniclev1.EditState_EDIT_STATE_UNCOMMITTED
	Gone        = chroniclev1.EditState_EDIT_STATE_GONE
	Scratch     = chroniclev1.EditState_EDIT_STATE_SCRATCH
)

// InTree says what working trees show of edits: Uncommitted, Gone or Scratch. An edit that it lacks is Unknown.
type InTree map[*storagev1.JournalEdit]chroniclev1.EditState

// Loose returns a session's edits of which no commit holds a line. Only the working tree can say more of those.
func (l *Links) Loose(session string) []*storagev1.JournalEdit {
	var loose []*storagev1.JournalEdit
	for _, t := range l.sessions[session] {
		for _, e := range t.edits {
			if e.change == nil && e.GetRoot() != "" {
				loose = append(loose, e.JournalEdit)
			}
		}
	}
	return loose
}

// A destination is where a turn's work went.
type destination struct {
	project, branch string
	pull            *chroniclev1.Ref
}

// Notes returns what there is to say of a session's turns.
func (l *Links) Notes(session string, inTree InTree) []*chroniclev1.TurnNote {
	turns := l.sessions[session]
	notes, went := make([]*chroniclev1.TurnNote, len(turns)), make([]*destination, len(turns))
	for i, t := range turns {
		notes[i] = &chroniclev1.TurnNote{TurnTime: timestamp(t.GetStart()), Git: l.stateOf(t, inTree)}
		notes[i].Refs, went[i] = l.commitsOf(t)
	}
	spread(turns, notes, went)
	for i, t := range turns {
		to := *cmp.Or(went[i], &destination{project: t.GetProject(), branch: t.GetBranch()})
		to.pull = cmp.Or(to.pull, l.pullFrom(to.project, to.branch, t.GetStart()))
		l.direct(notes[i], t, to)
	}
	return slices.DeleteFunc(notes, func(note *chroniclev1.TurnNote) bool {
		if proto.Size(note.GetGit()) == 0 {
			note.Git = nil
		}
		return note.GetGit() == nil && len(note.GetRefs()) == 0 && note.GetRepository()+note.GetBranch() == ""
	})
}

// commitsOf returns a turn's commits and their pull requests, and where most of its lines went.
func (l *Links) commitsOf(t *turn) ([]*chroniclev1.Ref, *destination) {
	var all refs.Set
	weights := map[string]int{}
	var most *destination
	var heaviest int
	for _, c := range t.changes {
		came := l.outcomeOf(c, t.GetBranch())
		if all.Add(came.commit); came.pull != nil {
			came.pull.Made = true
			all.Add(came.pull)
		}
		to := &destination{c.first().GetProject(), cmp.Or(came.commit.GetBranch(), t.GetBranch()), came.pull}
		key := to.project + " " + to.branch + " " + to.pull.GetValue()
		for _, each := range c.withReplaced() {
			weights[key] += each.turns[t]
		}
		if weights[key] > heaviest {
			most, heaviest = to, weights[key]
		}
	}
	return all.List(), most
}

// spread sends the turns without a commit where their neighbours went: planning goes with the edits that follow
// it, and tidying up with those before. It stops where the log changes branch.
func spread(turns []*turn, notes []*chroniclev1.TurnNote, went []*destination) {
	samePlace := func(i, j int) bool {
		return turns[i].GetProject() == turns[j].GetProject() && turns[i].GetBranch() == turns[j].GetBranch()
	}
	for i := len(turns) - 2; i >= 0; i-- {
		if went[i] == nil && samePlace(i, i+1) {
			went[i] = went[i+1]
		}
	}
	for i := 1; i < len(turns); i++ {
		if before := went[i-1]; went[i] == nil && before != nil && samePlace(i, i-1) {
			// Edits after a merge are new work.
			merged := before.pull != nil && before.pull.GetCloseTime().AsTime().UnixMilli() < turns[i].GetStart()
			if !merged || len(turns[i].edits) == 0 || notes[i].GetGit().GetEdits() == Scratch {
				went[i] = before
			}
		}
	}
}

// direct adds to a note where its turn's work went, if that is news.
func (l *Links) direct(note *chroniclev1.TurnNote, t *turn, to destination) {
	if to.project != t.GetProject() {
		note.Repository = l.projects[to.project].Remote.Repository
	}
	if to.branch != t.GetBranch() {
		note.Branch = to.branch
	}
	if to.pull == nil {
		return
	}
	note.Git.PullRequest = to.pull.GetValue()
	if !slices.ContainsFunc(note.GetRefs(), func(ref *chroniclev1.Ref) bool { return refs.KeyOf(ref) == refs.KeyOf(to.pull) }) {
		pull := proto.CloneOf(to.pull)
		pull.Made = false
		note.Refs = append(note.Refs, pull)
	}
}

// stateOf says what became of a turn's edits as a whole.
func (l *Links) stateOf(t *turn, inTree InTree) *chroniclev1.GitState {
	// latest has the time of the last edit in each state.
	latest := map[chroniclev1.EditState]int64{}
	var committed int64
	for _, e := range t.edits {
		if e.GetPath() == "" || e.GetProject() == "" && e.change == nil && t.GetProject() != "" {
			continue // a script's unknown files, or one outside any repository
		}
		state, at := l.editState(e, inTree[e.JournalEdit])
		latest[state], committed = max(latest[state], e.GetTime()), max(committed, at)
	}
	switch {
	case latest[Uncommitted] != 0:
		return &chroniclev1.GitState{Edits: Uncommitted}
	case latest[Unknown] > committed:
		return &chroniclev1.GitState{}
	case committed != 0:
		return &chroniclev1.GitState{Edits: Committed, CommitTime: timestamp(committed)}
	case latest[Gone] != 0:
		return &chroniclev1.GitState{Edits: Gone}
	case latest[Scratch] != 0:
		return &chroniclev1.GitState{Edits: Scratch}
	}
	return &chroniclev1.GitState{}
}

// editState says what became of an edit and, if it was committed, when.
func (l *Links) editState(e *edit, inTree chroniclev1.EditState) (chroniclev1.EditState, int64) {
	if e.change != nil {
		return Committed, e.change.timeAfter(e.GetTime())
	}
	if inTree == Uncommitted {
		return Uncommitted, 0
	}
	for _, c := range l.touching[path.Base(e.GetPath())] {
		at := c.time()
		if at+clockSlack < e.GetTime() || at > e.GetTime()+Horizon || c.first().GetProject() != e.GetProject() && e.GetProject() != "" ||
			!slices.ContainsFunc(c.best().GetPaths(), func(file string) bool { return SameFile(e.JournalEdit, file) }) {
			continue
		}
		// A later edit rewrote its lines before the file was committed.
		if c.madeBy(e.turn.session) || len(c.turns) > 0 && at-e.GetTime() < sameDay {
			return Committed, at
		}
		if c.mine { // the person may have reworded it
			inTree = Unknown
		}
	}
	return inTree, 0
}

// timeAfter returns when a change came to hold an edit, which is later than it was first made if it was amended.
func (c *change) timeAfter(edited int64) int64 {
	if c.time()+clockSlack < edited {
		for _, commit := range c.copies {
			if commit.GetCommitTime()+clockSlack >= edited {
				return commit.GetCommitTime()
			}
		}
	}
	return c.time()
}
