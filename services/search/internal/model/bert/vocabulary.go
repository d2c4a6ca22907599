package bert

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// longestWord is the most characters in a word that is split into pieces. A longer one is unknown.
const longestWord = 100

// A Vocabulary is an uncased WordPiece tokenizer.
type Vocabulary struct {
	ids map[string]int32
}

// NewVocabulary reads a list of pieces, one a line.
func NewVocabulary(list string) *Vocabulary {
	v := &Vocabulary{ids: make(map[string]int32, strings.Count(list, "\n"))}
	var id int32
	for line := range strings.Lines(list) {
		v.ids[strings.TrimRight(line, "\r\n")] = id
		id++
	}
	return v
}

// Encode returns at most limit tokens, counting the two that open and close a text.
func (v *Vocabulary) Encode(text string, limit int) []int32 {
	tokens := []int32{v.ids["[CLS]"]}
	for word := range words(text) {
		if tokens = v.appendPieces(tokens, word); len(tokens) >= limit-1 {
			tokens = tokens[:limit-1]
			break
		}
	}
	return append(tokens, v.ids["[SEP]"])
}

// appendPieces covers a word with the longest pieces that fit, from its start.
func (v *Vocabulary) appendPieces(tokens []int32, word string) []int32 {
	before := len(tokens)
	if utf8.RuneCountInString(word) > longestWord {
		return append(tokens, v.ids["[UNK]"])
	}
	for prefix := ""; word != ""; prefix = "##" {
		end := len(word)
		for ; end > 0; end-- {
			if id, ok := v.ids[prefix+word[:end]]; ok {
				tokens = append(tokens, id)
				break
			}
		}
		if end == 0 {
			return append(tokens[:before], v.ids["[UNK]"])
		}
		word = word[end:]
	}
	return tokens
}

// words splits at spaces, and around each punctuation mark and ideograph. Case and accents go.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var word []byte
		flush := func() bool {
			whole := string(word)
			word = word[:0]
			return whole == "" || yield(whole)
		}
		for _, r := range norm.NFD.String(text) {
			switch {
			case r == '\t' || r == '\n' || r == '\r' || unicode.Is(unicode.Z, r):
				if !flush() {
					return
				}
			case r == utf8.RuneError || unicode.In(r, unicode.Mn, unicode.C):
			case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || unicode.Is(unicode.Unified_Ideograph, r):
				if !flush() || !yield(string(r)) {
					return
				}
			default:
				word = utf8.AppendRune(word, unicode.ToLower(r))
			}
		}
		flush()
	}
}
