// Package lessons finds what agents had to learn again in session after session, and words each
// as a line for the repository's instructions.
package lessons

import (
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/services/insights/internal/advice"
	"github.com/chronicle/chronicle/services/insights/internal/history"
)

const (
	// fewestSessions is what it takes for something to recur.
	fewestSessions   = 2
	mostImprovements = 20
)

// A Lesson is one thing that an agent should have known from the start.
type Lesson struct {
	Repository string
	// Line is the instruction, and Seen what happened without it.
	Line, Seen string
	// Terms are the words by which to tell that some instructions already say this.
	Terms    []string
	Sessions advice.Evidence
}

// Improvements returns every lesson, those seen in most sessions first.
func Improvements(h history.History) []*chroniclev1.Improvement {
	h = advice.Personal(h)
	all := ranked(slices.Concat(FromCorrections(h), FromCommands(h)))
	var improvements []*chroniclev1.Improvement
	for _, l := range all[:min(len(all), mostImprovements)] {
		improvements = append(improvements, &chroniclev1.Improvement{
			Line: l.Line, Evidence: l.Seen, SessionIds: l.Sessions.IDs(), Terms: l.Terms, Repository: l.Repository,
		})
	}
	return improvements
}

// ranked drops what did not recur, and what had a secret in it.
func ranked(all []*Lesson) []*Lesson {
	all = slices.DeleteFunc(all, func(l *Lesson) bool {
		return l.Sessions.Len() < fewestSessions || strings.Contains(l.Line, redact.Mask)
	})
	slices.SortStableFunc(all, func(a, b *Lesson) int { return b.Sessions.Len() - a.Sessions.Len() })
	return all
}
