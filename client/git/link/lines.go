package link

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/chronicle/chronicle/client/git/journal"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	"github.com/chronicle/chronicle/internal/logparse/linehash"
)

const (
	// clockSlack allows for git's times being in whole seconds.
	clockSlack = 2000
	// sameSitting is how near an edit must be to the making or rewriting of a commit to have been amended into it.
	sameSitting = int64(2 * time.Hour / time.Millisecond)
	// sameDay is how soon a commit must follow an edit for thin evidence to link them.
	sameDay = int64(24 * time.Hour / time.Millisecond)
)

// A lineKey finds the edits that added or removed a line.
type lineKey uint64

// isLong reports whether the key is that of a long line that was added, and so is its fingerprint.
func (k lineKey) isLong() bool { return linehash.Weight(uint64(k)) == linehash.Long }

// eachLine calls visit with each line that a file's change adds or removes. A long line that was added has
// the same key in any file, since the person may have moved it. Any other has one for each file name.
func eachLine(file *storagev1.JournalEdit, visit func(key lineKey, weight int)) {
	name := xxhash.Sum64String(path.Base(file.GetPath())) &^ linehash.WeightBits
	for _, line := range file.GetAdded() {
		if weight := linehash.Weight(line); weight == linehash.Long {
			visit(lineKey(line), weight)
		} else {
			visit(lineKey(line^name), weight)
		}
	}
	for _, line := range file.GetRemoved() {
		visit(lineKey((^line^name)&^linehash.WeightBits), linehash.Weight(line))
	}
}

func weightOf(file *storagev1.JournalEdit) (total int) {
	eachLine(file, func(_ lineKey, weight int) { total += weight })
	return total
}

// A writing is one edit's adding or removing of one line.
type writing struct {
	edit *edit
	// spent is true once a commit holds the line. A later commit that has the same line did not get it from this edit.
	spent bool
}

// evidence is the lines that one change shares with one session.
type evidence struct {
	// long counts the long lines that are in the same file, and moved those that are in another.
	long, moved int
	weight      int
	byEdit      map[*edit]int
	files       map[*storagev1.JournalEdit]bool
	lines       []sharedLine
	// earliest and latest are the times of the first and the last of the edits.
	earliest, latest int64
}

type sharedLine struct {
	key  lineKey
	edit *edit
}

// linkLines gives each line of each change to the last edit that wrote it before, and links the sessions for
// which that adds up to enough.
func (l *Links) linkLines() {
	slices.SortStableFunc(l.edits, func(a, b *edit) int { return cmp.Compare(a.GetTime(), b.GetTime()) })
	index := map[lineKey][]writing{}
	for _, e := range l.edits {
		eachLine(e.JournalEdit, func(key lineKey, _ int) {
			if known := index[key]; len(known) == 0 || known[len(known)-1].edit != e {
				index[key] = append(known, writing{edit: e})
			}
		})
	}
	for _, c := range l.changes {
		for session, found := range c.gather(index, c.writer) {
			if found.suffices(c, session) {
				c.accept(found, index)
			}
		}
		if !c.mine {
			continue
		}
		// One session may write code in a plan, and another, or the person, put it in its file.
		for _, found := range c.gather(index, c.drafted) {
			if found.moved >= 3 {
				c.accept(found, index)
			}
		}
		if len(c.turns) > 0 {
			continue
		}
		// The person may go on by hand, and move or repeat what a session has just written.
		for _, found := range c.gather(index, c.reworked) {
			if found.long+found.moved >= 2 {
				c.accept(found, index)
			}
		}
	}
}

func (c *change) accept(found *evidence, index map[lineKey][]writing) {
	for e, weight := range found.byEdit {
		// A stray `return nil` says nothing of which turn wrote it.
		if weight >= linehash.Medium || weight == weightOf(e.JournalEdit) {
			c.link(e.turn, weight)
			e.change = cmp.Or(e.change, c)
		}
	}
	for _, line := range found.lines {
		spend(index[line.key], line.edit)
	}
}

// A writerRule returns the edit that a line of a commit came from, among those that wrote such a line, or nil.
type writerRule func(writings []writing, commit *journal.Commit, file string, key lineKey) *edit

// drafted is the writerRule that takes the last plan or script of that day to have the line.
func (c *change) drafted(writings []writing, commit *journal.Commit, _ string, key lineKey) *edit {
	for _, w := range slices.Backward(writings) {
		since := commit.GetAuthorTime() - w.edit.GetTime()
		if key.isLong() && !w.spent && w.edit.GetPath() == "" && 0 <= since && since < sameDay && w.edit.GetProject() == commit.GetProject() {
			return w.edit
		}
	}
	return nil
}

// reworked is the writerRule that takes the last edit of that day to add the line, even if it was committed before.
// The commit must add it to the same file, or move it from there.
func (c *change) reworked(writings []writing, commit *journal.Commit, file string, key lineKey) *edit {
	for _, w := range slices.Backward(writings) {
		since := commit.GetAuthorTime() - w.edit.GetTime()
		if !key.isLong() || since < 0 || since >= sameDay || w.edit.GetProject() != commit.GetProject() {
			continue
		}
		if SameFile(w.edit.JournalEdit, file) || slices.ContainsFunc(commit.Diff.GetFiles(), func(from *storagev1.JournalEdit) bool {
			return SameFile(w.edit.JournalEdit, from.GetPath()) && slices.Contains(from.GetRemoved(), uint64(key))
		}) {
			return w.edit
		}
	}
	return nil
}

// spend marks an edit's writing of a line as committed, with the earlier ones to that file, which it replaced.
func spend(writings []writing, by *edit) {
	for i, w := range writings {
		if w.edit.GetTime() <= by.GetTime() && path.Base(w.edit.GetPath()) == path.Base(by.GetPath()) {
			writings[i].spent = true
		}
	}
}

// gather returns the evidence for each session that wrote any of a change's lines.
func (c *change) gather(index map[lineKey][]writing, writer writerRule) map[string]*evidence {
	type fileLine struct {
		path string
		key  lineKey
	}
	bySession, seen := map[string]*evidence{}, map[fileLine]bool{}
	for _, commit := range c.copies {
		for _, file := range commit.Diff.GetFiles() {
			eachLine(file, func(key lineKey, weight int) {
				writings := index[key]
				if len(writings) == 0 || seen[fileLine{file.GetPath(), key}] {
					return
				}
				seen[fileLine{file.GetPath(), key}] = true
				if e := writer(writings, commit, file.GetPath(), key); e != nil {
					if bySession[e.turn.session] == nil {
						bySession[e.turn.session] = &evidence{byEdit: map[*edit]int{}, files: map[*storagev1.JournalEdit]bool{}}
					}
					bySession[e.turn.session].add(e, file, key, weight)
				}
			})
		}
	}
	return bySession
}

// writer is the writerRule that takes the last edit whose line no commit holds yet.
func (c *change) writer(writings []writing, commit *journal.Commit, file string, key lineKey) *edit {
	fits := func(w writing) bool {
		return !w.spent && (w.edit.GetProject() == commit.GetProject() || w.edit.GetProject() == "")
	}
	after := sort.Search(len(writings), func(i int) bool { return writings[i].edit.GetTime() > commit.GetAuthorTime()+clockSlack })
	var elsewhere *edit
	for _, w := range slices.Backward(writings[:after]) {
		switch {
		case w.edit.GetTime() < commit.GetAuthorTime()-Horizon:
		case fits(w) && SameFile(w.edit.JournalEdit, file):
			return w.edit
		case fits(w) && key.isLong() && w.edit.GetTime() > commit.GetAuthorTime()-sameDay:
			elsewhere = cmp.Or(elsewhere, w.edit)
		}
	}
	// Amending adds lines that were written after the commit was first made. So does resolving a conflict
	// while rebasing, which does not make another person's commit ours.
	// A rebase also gives a commit a later time, so the line must be new to it or be written at the time.
	original := c.first().GetCommitTime() == c.time()
	for _, w := range writings[after:] {
		wait := commit.GetCommitTime() + clockSlack - w.edit.GetTime()
		if c.mine && wait >= 0 && (original || min(wait, w.edit.GetTime()-c.time()) < sameSitting) && fits(w) && SameFile(w.edit.JournalEdit, file) {
			return w.edit
		}
	}
	return elsewhere
}

func (v *evidence) add(e *edit, file *storagev1.JournalEdit, key lineKey, weight int) {
	switch {
	case !SameFile(e.JournalEdit, file.GetPath()):
		v.moved++
	case weight == linehash.Long:
		v.long++
	}
	v.weight, v.earliest, v.latest = v.weight+weight, min(cmp.Or(v.earliest, e.GetTime()), e.GetTime()), max(v.latest, e.GetTime())
	v.byEdit[e] += weight
	v.files[file] = true
	v.lines = append(v.lines, sharedLine{key, e})
}

// suffices reports whether the lines show that a change holds a session's work. One common line does not.
func (v *evidence) suffices(c *change, session string) bool {
	// ofFiles is how much of the change to those files the session wrote, and ofEdit how much of its best-matched edit is there.
	var total int
	var ofEdit float64
	for file := range v.files {
		total += weightOf(file)
	}
	placed := false
	for e, weight := range v.byEdit {
		ofEdit, placed = max(ofEdit, float64(weight)/float64(weightOf(e.JournalEdit))), placed || e.GetProject() != ""
	}
	ofFiles, soon := float64(v.weight)/float64(total), c.time()-v.latest < sameDay
	switch {
	case c.madeBy(session):
		return true
	case v.earliest > c.time()+clockSlack && v.weight < 2*linehash.Long && c.first().GetCommitTime() != c.time():
		return false // it may only have been rebased
	case c.mine && placed:
		return v.long >= 3 && (soon || ofEdit >= 0.5) || v.long >= 1 && (ofFiles >= 0.5 || soon && ofEdit >= 0.5) ||
			v.moved >= 3 && ofFiles >= 0.5 || v.moved >= 10 || soon && ofEdit == 1 && ofFiles >= 0.5
	default:
		// The author may be a colleague who wrote the same lines, or the edits may be to another repository.
		return v.long >= 3 && ofFiles >= 0.5 && ofEdit >= 0.5 || placed && soon && v.long >= 1 && ofFiles >= 0.8 && ofEdit >= 0.8
	}
}

func (c *change) madeBy(session string) bool {
	for t := range c.turns {
		if t.session == session {
			return true
		}
	}
	return false
}
