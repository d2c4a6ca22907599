package sqlite

import (
	"fmt"
	"slices"

	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
)

// A turn's score for a clause is BM25: the clause's rarity, times the strength of the match.

// k1 is the constant by which BM25 makes each repeat of a word count for less. FTS5 fixes its value.
const k1 = 1.2

// strengthSQL is the strength of a match, from 0 to k1 + 1.
//
// FTS5's bm25 includes a rarity of its own, which is almost zero for any word that half of the turns
// have. In a short history that is most words. With huge weights bm25 gives the most that the same words
// could score, so dividing by that takes the rarity out. See https://www.sqlite.org/fts5.html#the_bm25_function.
var strengthSQL = fmt.Sprintf("%g * bm25(turn_index, %g, %g, %g, %g) / bm25(turn_index, 1e9, 1e9, 1e9, 1e9)", k1+1,
	document.Weights[document.Body], document.Weights[document.Title], document.Weights[document.Prompt], document.Weights[document.Extras])

// estimatedStrength is the strength of one match in a field, in a turn of average length.
func estimatedStrength(field int) float64 {
	weight := document.Weights[field]
	return weight * (k1 + 1) / (weight + k1)
}

// estimate raises the strength of the matches that are in a prompt or a title. It reads only the index's lists.
func (t *txn) estimate(scores *tally, clauses []query.Clause) error {
	for i, clause := range clauses {
		for _, field := range []struct {
			column string
			number int
		}{{"prompt", document.Prompt}, {"title", document.Title}} {
			ids, err := t.rowIDs("turn_index", condition{sql: "turn_index MATCH ?", args: []any{field.column + " : (" + expression(clause) + ")"}})
			if err != nil {
				return err
			}
			for _, id := range ids {
				scores.setStrength(id, i, estimatedStrength(field.number))
			}
		}
	}
	return nil
}

// measure gives the matches in some sessions their true strength. That costs a lookup of each turn's length.
func (t *txn) measure(scores *tally, clauses []query.Clause, sessions []*sessionScores) error {
	pks := make([]int64, len(sessions))
	for i, s := range sessions {
		pks[i] = s.pk
	}
	if len(sessions) == 1 && len(sessions[0].scores) == 1 {
		return nil // there is nothing to choose between
	}
	statement := `SELECT rowid, ` + strengthSQL + ` FROM turn_index WHERE turn_index MATCH ? AND rowid >> 32 IN (SELECT value FROM json_each(?))`
	for i, clause := range clauses {
		if !slices.ContainsFunc(sessions, func(s *sessionScores) bool { return s.has(i) }) {
			continue
		}
		var id int64
		var strength float64
		err := t.each(statement, []any{expression(clause), list(pks)}, []any{&id, &strength}, func() error {
			scores.setStrength(id, i, strength)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
