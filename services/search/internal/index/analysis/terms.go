package analysis

import (
	"hash/maphash"
	"unicode/utf8"
)

// Terms is the terms of Tokens without their places, each followed by a space. That is all that
// an index needs, and it can be had several times faster.
type Terms struct {
	Words, Extras []byte
}

// Append adds the terms that Analyze gives for text.
func (a *Analyzer) Append(t *Terms, text string) {
	for len(text) > 0 {
		// No word goes on past white space, so the stretches between can be analysed apart. Most are one word.
		end, plain := 0, true
		for end < len(text) && text[end]-'a' < 26 {
			end++
		}
		if end > 0 && end < len(text) && text[end] == ' ' {
			a.appendWord(t, text[:end])
			text = text[end+1:]
			continue
		}
		for ; end < len(text) && text[end] != ' ' && text[end] != '\n'; end++ {
			plain = plain && text[end] < utf8.RuneSelf && text[end] != '\'' && text[end] != '#'
		}
		if plain {
			a.appendPlain(t, text[:end])
		} else {
			t.add(a.Analyze(text[:end]))
		}
		text = text[min(end+1, len(text)):]
	}
}

// appendPlain takes text in which every run of letters and digits is one word.
func (a *Analyzer) appendPlain(t *Terms, text string) {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isAlphanumeric(text[end]) {
			end++
		}
		if end > start {
			a.appendWord(t, text[start:end])
		}
		start = end
	}
}

func (t *Terms) add(tokens Tokens) {
	for _, token := range tokens.Words {
		t.Words = append(append(t.Words, token.Term...), ' ')
	}
	for _, token := range tokens.Extras {
		t.Extras = append(append(t.Extras, token.Term...), ' ')
	}
}

// A memo is a word and its terms, side by side. It has no pointers, so a table of them costs the
// garbage collector nothing.
type memo struct {
	// The word ends at word, its own term at term, and its extras at extras.
	word, term, extras uint8
	text               [29]byte
}

// Each set holds two memos, the more recently made first.
const memoSets = 1 << 15

// longestMemo is the longest word that is likely to fit in a memo. Longer ones are mostly identifiers, which lookUp caches.
const longestMemo = 13

var memoSeed = maphash.MakeSeed()

func (a *Analyzer) appendWord(t *Terms, word string) {
	if len(word) > longestMemo {
		t.add(a.lookUp(word))
		return
	}
	if a.memos == nil {
		a.memos = new([memoSets][2]memo)
	}
	set := &a.memos[maphash.String(memoSeed, word)%memoSets]
	for i := range set {
		if m := &set[i]; string(m.text[:m.word]) == word {
			t.Words, t.Extras = append(t.Words, m.text[m.word:m.term]...), append(t.Extras, m.text[m.term:m.extras]...)
			return
		}
	}
	words, extras := len(t.Words), len(t.Extras)
	a.tokens = Tokens{Words: a.tokens.Words[:0], Extras: a.tokens.Extras[:0]}
	a.tokens.add(word, 0)
	t.add(a.tokens)
	var m memo
	if len(word)+len(t.Words)-words+len(t.Extras)-extras <= len(m.text) {
		m.word = uint8(copy(m.text[:], word))
		m.term = m.word + uint8(copy(m.text[m.word:], t.Words[words:]))
		m.extras = m.term + uint8(copy(m.text[m.term:], t.Extras[extras:]))
		set[0], set[1] = m, set[0]
	}
}
