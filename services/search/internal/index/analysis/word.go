package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/chronicle/chronicle/internal/session/limits"
)

// termLength is the number of characters kept of a word. It is far below the length at which
// Elasticsearch would split a term.
const termLength = 64

var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// Unspaced reports whether r is of a script whose words spaces do not reliably separate.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unspaced...))
}

// split analyses one Unicode word. Unicode keeps handler.go and retry_after together, but to a
// programmer each is two words.
func split(segment string) Tokens {
	var t Tokens
	start, alone := -1, false
	end := func(at int) {
		if start >= 0 {
			t.add(segment[start:at], start)
		}
		start = -1
	}
	for i, r := range segment {
		switch {
		case unicode.IsMark(r) || r == '\'' || r == '’': // part of the word before, if there is one
		case !unicode.IsLetter(r) && !unicode.IsNumber(r):
			end(i)
		case Unspaced(r) || alone || start < 0:
			end(i)
			start, alone = i, Unspaced(r)
		}
	}
	end(len(segment))
	return t
}

func (t *Tokens) add(word string, at int) {
	if isSimple(word) {
		t.Words = append(t.Words, Token{stem(limits.Cut(word, termLength)), at, at + len(word)})
		return
	}
	whole := Token{term(word), at, at + len(word)}
	if whole.Term == "" {
		return
	}
	t.Words = append(t.Words, whole)
	if IsSHA(word) {
		t.Extras = append(t.Extras, Token{Commit(word), whole.Start, whole.End})
		return
	}
	if bounds := partBounds(word); len(bounds) > 2 {
		for i := range bounds[1:] {
			if part := term(word[bounds[i]:bounds[i+1]]); part != "" {
				t.Extras = append(t.Extras, Token{part, at + bounds[i], at + bounds[i+1]})
			}
		}
		t.Extras = append(t.Extras, Token{Break, whole.End, whole.End})
	}
}

// partBounds returns the offsets at which an identifier's parts start, and its length:
// parse|Retry|After, HTTP|Server, oauth|2.
func partBounds(word string) []int {
	if len(word) > termLength {
		return nil
	}
	bounds := []int{0}
	digits := len(strings.TrimRight(word, "0123456789"))
	var previous rune
	for i, r := range word {
		rest := word[i+utf8.RuneLen(r):]
		next, _ := utf8.DecodeRuneInString(rest)
		endsAcronym := unicode.IsUpper(previous) && unicode.IsLower(next) && rest != "s" // not URLs
		startsPart := unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous) || endsAcronym)
		if startsPart || i == digits && i >= 3 {
			bounds = append(bounds, i)
		}
		previous = r
	}
	return append(bounds, len(word))
}

// term folds and stems a word.
func term(word string) string {
	if isASCII(word) {
		word = strings.ToLower(word)
	} else {
		word = norm.NFKD.String(cases.Fold().String(norm.NFKD.String(word)))
	}
	word = strings.Map(func(r rune) rune {
		accent := 0x0300 <= r && r <= 0x036F
		if accent || !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return -1
		}
		return r
	}, word)
	return stem(limits.Cut(word, termLength))
}

func stem(word string) string {
	if len(word) <= 2 || !isASCII(word) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// isSimple reports whether a word has only the letters a to z and cannot be a SHA, so that its stem is its only term.
func isSimple(word string) (simple bool) {
	for i := range len(word) {
		if word[i] < 'a' || word[i] > 'z' {
			return false
		}
		simple = simple || word[i] > 'f'
	}
	return simple
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
