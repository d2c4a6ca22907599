package redact

import (
	"iter"
	"strings"
)

// words splits s as a programmer would: "newHTTPClient_v2" is new, HTTP,
// Client, v and 2.
func words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := s; rest != ""; {
			n := leading(rest, isDigit)
			if n == 0 {
				switch n = leading(rest, isUpper); {
				case n <= 1:
					n += leading(rest[n:], isLower)
				case n < len(rest) && isLower(rest[n]):
					n-- // The last capital starts the next word.
				}
			}
			if n > 0 && !yield(rest[:n]) {
				return
			}
			rest = rest[max(n, 1):]
		}
	}
}

// listed reports whether word is in a space-separated list, ignoring case.
func listed(word, list string) bool {
	for w := range strings.FieldsSeq(list) {
		if strings.EqualFold(w, word) {
			return true
		}
	}
	return false
}

// hasSuffix reports whether s ends with any word of a space-separated list.
func hasSuffix(s, list string) bool {
	for w := range strings.FieldsSeq(list) {
		if strings.HasSuffix(s, w) {
			return true
		}
	}
	return false
}

// mentions reports whether any of the words of s is listed.
func mentions(s, list string) bool {
	for w := range words(s) {
		if listed(w, list) {
			return true
		}
	}
	return false
}

// pronounceable is true of most words and few random letters.
func pronounceable(word string) bool {
	if len(word) < 3 || !isLetter(word[0]) {
		return listed(word, "id db os io ui ci go js ts py to of in on by is my")
	}
	vowels, consonants := 0, 0
	for i := range len(word) {
		if among(lower(word[i]), "aeiouy") {
			vowels, consonants = vowels+1, 0
		} else if consonants++; consonants > 4 {
			return listed(word, "passphrase")
		}
	}
	return 6*vowels >= len(word) || listed(word, "cfg ctx jwt ssh tls ssl sql src str tmp pwd pkg cmd npm http https")
}

// random reports whether s looks generated rather than written: little of it
// is words, or digits or capitals are scattered through it.
func random(s string) bool {
	spoken, letters, numbers, pieces, long := 0, 0, 0, 0, 0
	for w := range words(s) {
		pieces++
		if isDigit(w[0]) {
			numbers++
			continue
		}
		letters += len(w)
		if pronounceable(w) {
			if spoken += len(w); len(w) >= 4 {
				long += len(w)
			}
		}
	}
	// Random letters often fall into short words, but seldom into long ones.
	scattered := pieces >= 4 && len(s) >= 12 && 5*pieces > len(s) && 5*long < 3*letters && spoken < letters
	switch {
	case (numbers >= 3 || scattered) && only(s, isAlnum):
		return true
	case numbers >= 3:
		return 5*spoken < 4*letters
	}
	return 3*spoken < 2*letters
}
