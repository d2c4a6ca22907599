package redact

import "strings"

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isUpper(c) || isLower(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= lower(c) && lower(c) <= 'f' }
func isToken(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' }
func isName(c byte) bool   { return isToken(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || among(c, "+/=") }

func aboveASCII(c byte) bool { return c > 0x7f }

func among(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// leading counts the bytes at the start of s that are in the class.
func leading(s string, class func(byte) bool) int {
	n := 0
	for n < len(s) && class(s[n]) {
		n++
	}
	return n
}

func only(s string, class func(byte) bool) bool { return leading(s, class) == len(s) }

func has(s string, class func(byte) bool) bool {
	return !only(s, func(c byte) bool { return !class(c) })
}

func count(s string, class func(byte) bool) (n int) {
	for i := range len(s) {
		if class(s[i]) {
			n++
		}
	}
	return n
}

// byteAt returns 0 outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

func lower(c byte) byte {
	if isUpper(c) {
		return c + 'a' - 'A'
	}
	return c
}

// lowerAll folds only ASCII, as the keyword index does.
func lowerAll(words []string) []string {
	lowered := make([]string, len(words))
	for i, w := range words {
		b := []byte(w)
		for j, c := range b {
			b[j] = lower(c)
		}
		lowered[i] = string(b)
	}
	return lowered
}

// lineBefore returns up to limit bytes of the line that leads up to text[at].
func lineBefore(text string, at, limit int) string {
	before := text[max(at-limit, 0):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// toTokenEnd takes in the rest of a token that is longer than its rule expects.
func toTokenEnd(text string, s span) span {
	s.end += leading(text[s.end:], isToken)
	return s
}
