// Package query reads what a person typed into the search box. A query is text: nothing in it is
// engine syntax, and only double quotes mean anything.
package query

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
)

// MaxClauses is the most different words that a query may have.
const MaxClauses = 63

// A Phrase is terms that must be adjacent and in order, within one field.
type Phrase []string

// A Clause is one word, quoted phrase, path or reference of a query.
type Clause struct {
	// Text is how it was typed.
	Text string
	// Any lists the ways in which it can match.
	Any []Phrase
}

// A Query is a parsed query.
type Query struct {
	// Clauses are what a session should have, anywhere in it.
	Clauses []Clause
	// Whole, if it is not empty, is all of the words as a phrase. It adds to a session's rank,
	// and decides nothing about what matches.
	Whole Phrase
}

// pieces finds quoted phrases and the words between them. A quote that is never closed is punctuation.
var pieces = regexp.MustCompile(`"[^"]*"|[“„][^“”]*[”“]|[^\s\p{Z}"“”„]+`)

// Parse reads a query.
func Parse(text string) (Query, error) {
	analyzer := analysis.Get()
	defer analyzer.Release()

	var q Query
	for rest := pieces.FindAllString(text, -1); len(rest) > 0; {
		clause, used := reference(analyzer, rest)
		if used > 0 {
			q.add(clause)
			rest = rest[used:]
			continue
		}
		if piece := rest[0]; strings.ContainsAny(piece, `"“„`) {
			q.add(literal(analyzer, piece))
		} else {
			for _, word := range splitUnspaced(piece) {
				q.add(withTags(literal(analyzer, word)))
			}
		}
		rest = rest[1:]
	}
	switch n := len(q.Clauses); {
	case n == 0:
		return Query{}, errors.New("the query has no letters or digits to search for")
	case n > MaxClauses:
		return Query{}, fmt.Errorf("the query has %d different words, and the limit is %d; keep the most telling ones, or quote it as a phrase", n, MaxClauses)
	case n > 1:
		q.Whole = terms(analyzer.Analyze(text).Words)
	}
	return q, nil
}

func (q *Query) add(clause Clause) {
	same := func(other Clause) bool { return slices.EqualFunc(other.Any, clause.Any, slices.Equal) }
	if len(clause.Any) > 0 && !slices.ContainsFunc(q.Clauses, same) {
		q.Clauses = append(q.Clauses, clause)
	}
}

// literal matches text as it was typed, and with its identifiers in parts, so that retryAfter
// finds retry_after and parseRetryAfter.
func literal(analyzer *analysis.Analyzer, text string) Clause {
	tokens := analyzer.Analyze(text)
	clause := Clause{Text: text}
	if len(tokens.Words) == 0 {
		return clause
	}
	var parts Phrase
	extras := tokens.Extras
	for _, word := range tokens.Words {
		before := len(parts)
		for ; len(extras) > 0 && extras[0].End <= word.End; extras = extras[1:] {
			if term := extras[0].Term; term != analysis.Break && !strings.Contains(term, "#") {
				parts = append(parts, term)
			}
		}
		if len(parts) == before {
			parts = append(parts, word.Term)
		}
	}
	clause.Any = []Phrase{terms(tokens.Words)}
	if !slices.Equal(parts, clause.Any[0]) {
		clause.Any = append(clause.Any, parts)
	}
	return clause
}

// splitUnspaced splits a word where it changes to or from a script without spaces, and a run of
// such a script into overlapping pairs, which is as close to its words as one gets without a dictionary.
func splitUnspaced(word string) []string {
	var words []string
	for runes := []rune(word); len(runes) > 0; {
		unspaced := analysis.Unspaced(runes[0])
		end := slices.IndexFunc(runes, func(r rune) bool { return analysis.Unspaced(r) != unspaced })
		if end < 0 {
			end = len(runes)
		}
		if unspaced && end > 2 {
			for i := range end - 1 {
				words = append(words, string(runes[i:i+2]))
			}
		} else {
			words = append(words, string(runes[:end]))
		}
		runes = runes[end:]
	}
	return words
}

func terms(tokens []analysis.Token) Phrase {
	phrase := make(Phrase, len(tokens))
	for i, t := range tokens {
		phrase[i] = t.Term
	}
	return phrase
}
