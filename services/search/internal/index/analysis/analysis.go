// Package analysis turns text into search terms. Both engines index exactly these terms and
// queries go through the same code, which is why the engines agree on what matches.
package analysis

import (
	"strings"

	"github.com/clipperhouse/uax29/v2/words"
)

// Version goes up whenever the same turn would be indexed with different terms. Stores that were
// indexed with another version rebuild their index.
const Version = 1

// Break is a term that no query has. It keeps a phrase from matching across two texts.
const Break = "¦"

// A Token is a term and the bytes of the text that it stands for.
type Token struct {
	Term       string
	Start, End int
}

// Tokens is an analysed text. A phrase may match in either list, but not across the two.
type Tokens struct {
	// Words has one term for each word, in order: case and accents folded, and stemmed. Scripts
	// that are written without spaces have one term for each character. Letter case never changes
	// these terms, so "GitHub" and "github" are the same word in a phrase.
	Words []Token
	// Extras has other ways to find some of those words: the parts of parseRetryAfter, the short
	// form of a SHA, a number written as #482.
	Extras []Token
}

// The cache holds recent words, which saves most of the stemming.
const (
	cacheEntries = 1 << 13
	cachedBytes  = 48
)

// An Analyzer is not safe for concurrent use. Get one for the work at hand, and release it.
type Analyzer struct {
	cache  map[string]Tokens
	memos  *[memoSets][2]memo
	tokens Tokens
}

// idle is not a sync.Pool, which would lose the caches to the garbage collector in mid-import.
var idle = make(chan *Analyzer, 8)

// Get returns an analyzer, with a warm cache if one is free.
func Get() *Analyzer {
	select {
	case a := <-idle:
		return a
	default:
		return &Analyzer{cache: map[string]Tokens{}}
	}
}

// Release gives the analyzer back.
func (a *Analyzer) Release() {
	select {
	case idle <- a:
	default:
	}
}

// Analyze returns the tokens of text. They are valid until the next call.
func (a *Analyzer) Analyze(text string) Tokens { return a.AnalyzeFor(text, nil) }

// Initials is the first bytes of some terms.
type Initials [256]bool

// AnalyzeFor is Analyze for a caller that looks only for terms with the given initials. A stem starts
// as its word does, so most words need no stemming to be ruled out. They stand as a Break.
func (a *Analyzer) AnalyzeFor(text string, wanted *Initials) Tokens {
	t := Tokens{Words: a.tokens.Words[:0], Extras: a.tokens.Extras[:0]}
	for segments := words.FromString(text); segments.Next(); {
		segment, at := segments.Value(), segments.Start()
		if len(segment) == 1 && !isAlphanumeric(segment[0]) {
			continue
		}
		if wanted != nil && !wanted[segment[0]] && isSimple(segment) {
			t.Words = append(t.Words, Token{Break, at, at + len(segment)})
			continue
		}
		found := a.lookUp(segment)
		t.Words = appendAt(t.Words, found.Words, at)
		t.Extras = appendAt(t.Extras, found.Extras, at)
		if at > 0 && text[at-1] == '#' && len(found.Words) > 0 && IsNumber(found.Words[0].Term) {
			number := found.Words[0]
			t.Extras = append(t.Extras, Token{Mention(number.Term), at - 1, at + number.End})
		}
	}
	a.tokens = t
	return t
}

func (a *Analyzer) lookUp(segment string) Tokens {
	if len(segment) > cachedBytes {
		return split(segment)
	}
	found, ok := a.cache[segment]
	if !ok {
		if len(a.cache) >= cacheEntries {
			clear(a.cache)
		}
		segment = strings.Clone(segment)
		found = split(segment)
		a.cache[segment] = found
	}
	return found
}

func appendAt(list, tokens []Token, offset int) []Token {
	for _, t := range tokens {
		list = append(list, Token{t.Term, t.Start + offset, t.End + offset})
	}
	return list
}

func isAlphanumeric(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9'
}
