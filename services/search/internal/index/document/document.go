package document

import (
	"iter"
	"sync"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
)

// The fields of a Document.
const (
	Title  = iota // the title, and tags of what the turn made
	Prompt        // the prompt, edited paths and other tags
	Body          // everything else
	Extras        // analysis.Tokens.Extras of all the above
	fields
)

// A Document is what an engine indexes for a turn: in each field, terms separated by spaces.
// A query looks in all fields; they differ only in weight.
type Document [fields]string

// Weights says how much a match in each field counts.
var Weights = [fields]float64{Title: 4, Prompt: 2, Body: 1, Extras: 1}

var buffers = sync.Pool{New: func() any { return new([fields][]byte) }}

// Of analyses passages.
func Of(passages iter.Seq[Passage]) Document {
	analyzer := analysis.Get()
	defer analyzer.Release()
	terms := buffers.Get().(*[fields][]byte)
	defer buffers.Put(terms)

	for p := range passages {
		field := fieldOf(p)
		longer := analysis.Terms{Words: terms[field], Extras: terms[Extras]}
		analyzer.Append(&longer, p.Text)
		terms[field], terms[Extras] = closed(longer.Words, terms[field]), closed(longer.Extras, terms[Extras])
		tagField := Prompt
		if p.Made {
			tagField = Title
		}
		for _, tag := range p.Tags {
			terms[tagField] = append(append(terms[tagField], tag...), ' ')
		}
	}
	var d Document
	for i := range terms {
		d[i], terms[i] = string(terms[i]), terms[i][:0]
	}
	return d
}

// Join returns the document of both documents' passages.
func (d Document) Join(other Document) Document {
	for i := range d {
		d[i] += other[i]
	}
	return d
}

func fieldOf(p Passage) int {
	switch {
	case p.Field == chroniclev1.MatchField_MATCH_FIELD_TITLE:
		return Title
	case p.Field == chroniclev1.MatchField_MATCH_FIELD_PROMPT, p.Made:
		return Prompt
	default:
		return Body
	}
}

// closed ends the terms that a field has gained, if any, so that no phrase runs on into the next passage.
func closed(field, before []byte) []byte {
	if len(field) == len(before) {
		return field
	}
	return append(field, analysis.Break+" "...)
}
