package redact

import "strings"

// A value is the word or quoted string that follows a name, a flag or a phrase.
type value struct {
	text   string // without its quotes, and at most maxValue bytes of it
	start  int
	quoted bool
}

// maxValue is how much of a value is read to judge it. With a limit, a text
// that is one long chain of assignments takes linear time.
const maxValue = 256

// valueAfter reads the value that starts where the match ends.
func valueAfter(m match) value { return valueAt(m.text, m.group(0).end) }

func valueAt(text string, start int) value {
	rest := text[start:min(start+maxValue, len(text))]
	for _, quote := range [...]string{`"""`, `'''`, `\"`, `"`, `'`, "`", "**"} {
		inside, ok := strings.CutPrefix(rest, quote)
		if !ok {
			continue
		}
		// In print("password: " + p) the quote closes a string.
		if inside == "" || among(inside[0], " ,);") || strings.HasPrefix(inside, `\n`) {
			return value{}
		}
		start, rest = start+len(quote), inside
		if n := closingQuote(inside, quote); n >= 0 {
			return value{inside[:n], start, true}
		}
		break
	}
	word := rest[:wordLength(rest)]
	if len(word) == len(rest) && start+len(word) < len(text) {
		return value{word, start, false}
	}
	return value{trimPunctuation(word), start, false}
}

// spanIn returns the whole value, however long it goes on.
func (v value) spanIn(text string) span {
	end := v.start + len(v.text)
	if !v.quoted && len(v.text) >= maxValue-2 {
		end = v.start + len(trimPunctuation(text[v.start:end+wordLength(text[end:])]))
	}
	return span{v.start, end}
}

// valueIf masks the value after a match if it passes the test.
func valueIf(secret func(string) bool) func(match) span {
	return func(m match) span {
		v := valueAfter(m)
		if !secret(v.text) {
			return span{}
		}
		return v.spanIn(m.text)
	}
}

func closingQuote(s, quote string) int {
	for i := 0; i < len(s) && s[i] != '\n'; i++ {
		if strings.HasPrefix(s[i:], quote) {
			return i
		}
		if s[i] == '\\' {
			i++
		}
	}
	return -1
}

// wordLength measures an unquoted value. Passwords contain separators too, so
// one ends the value only if the next name=value follows.
func wordLength(s string) int {
	for i := range len(s) {
		switch c, rest := s[i], s[i+1:]; {
		case c <= ' ' || among(c, "\"'`"),
			c == '\\' && rest != "" && among(rest[0], `nr"`),
			c == '<' && strings.HasPrefix(rest, "/"),
			among(c, ";&,") && startsPair(rest),
			c >= 0xe2 && (strings.HasPrefix(s[i:], "。") || strings.HasPrefix(s[i:], "，") || strings.HasPrefix(s[i:], "—")):
			return i
		}
	}
	return len(s)
}

func startsPair(s string) bool {
	n := leading(s, func(c byte) bool { return isLetter(c) || among(c, "_-. ") })
	return n > 0 && n < len(s) && s[n] == '=' && s[0] != ' '
}

// trimPunctuation drops what belongs to the sentence or statement around a word.
func trimPunctuation(word string) string {
	closers := ".,;:"
	for _, pair := range [...]string{"()", "[]", "{}"} {
		if !strings.Contains(word, pair[:1]) {
			closers += pair[1:]
		}
	}
	if strings.HasSuffix(word, "...") {
		return word
	}
	return strings.TrimRight(word, closers)
}
