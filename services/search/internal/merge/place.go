package merge

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/exclusion"
)

// places is what the copies know of where the work was done.
type places struct {
	// aware has the copies that name a repository for some turn. If such a copy names none for
	// another, that turn was outside any.
	aware map[*chroniclev1.Copy]bool
	// placeless is true if the leading source knows no repository or branch, and another may.
	placeless bool
	// repositories has every one that was worked in, in lower case.
	repositories map[string]bool
}

func survey(copies []*chroniclev1.Copy, outlines Outlines) places {
	p := places{aware: map[*chroniclev1.Copy]bool{}, placeless: len(copies) > 1, repositories: map[string]bool{}}
	for _, c := range copies {
		for _, hash := range c.GetTurnHashes() {
			if repository := outlines[hash].Repository; repository != "" {
				p.aware[c], p.repositories[repository] = true, true
			}
		}
		for _, repository := range append(exclusion.NotedRepositories(c), c.GetSession().GetRepository()) {
			p.repositories[strings.ToLower(repository)] = true
		}
		if c.GetSource() == copies[0].GetSource() && (p.aware[c] || c.GetSession().GetRepository()+c.GetSession().GetBranch() != "") {
			p.placeless = false
		}
	}
	delete(p.repositories, "")
	return p
}

// SoleRepository returns the repository, in lower case, that all of the session's work was in, or "".
func (m *Merge) SoleRepository() string {
	if len(m.places.repositories) != 1 || slices.ContainsFunc(m.slots, m.places.isOutside) {
		return ""
	}
	return slices.Collect(maps.Keys(m.places.repositories))[0]
}

// isOutside reports whether a turn may have been outside every repository.
func (p places) isOutside(slot *Slot) bool {
	lead := slot.lead()
	switch {
	case lead.Repository != "" || slices.ContainsFunc(slot.notes, func(n *chroniclev1.TurnNote) bool { return n.GetRepository() != "" }):
		return false
	case p.aware[lead.from]:
		return true
	}
	known := slices.ContainsFunc(slot.versions, func(v version) bool { return v.Repository != "" })
	return !known && !p.placeless && lead.from.GetSession().GetRepository() == ""
}

// Folder returns the name of the folder that the slot's turn ran in, if it had no repository.
func (s *Slot) Folder() string {
	for _, v := range s.versions {
		if folder := cmp.Or(v.from.GetRoot(), v.from.GetSession().GetCwd()); folder != "" {
			return strings.Trim(path.Base(strings.ReplaceAll(folder, `\`, "/")), "/")
		}
	}
	return ""
}

// locate gives a turn whose source knew no repository the one that another copy knows.
func locate(turn *chroniclev1.Turn, session *chroniclev1.Session) *chroniclev1.Turn {
	if turn.GetRepository() != "" || turn.GetBranch() != "" || session.GetRepository() == "" && session.GetBranch() == "" {
		return turn
	}
	turn = proto.CloneOf(turn)
	turn.Hash, turn.Repository, turn.Branch = 0, session.GetRepository(), session.GetBranch()
	return turn
}
