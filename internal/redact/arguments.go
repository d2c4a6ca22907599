package redact

import "strings"

// maxArguments is how many bytes of a command or a call are read. With a limit,
// a text that is one long chain of them takes linear time.
const maxArguments = 1024

// shellArguments reads the words of a command from text[at] to its end. They
// may be those of a shell, or the items of a list such as ["curl", "-s"].
func shellArguments(text string, at int) []value {
	if rest := text[at:]; strings.HasPrefix(rest, `",`) || strings.HasPrefix(rest, `',`) {
		args, _ := listItems(text, at+2)
		return args
	}
	var args []value
	for {
		rest := strings.TrimLeft(text[at:], " \t")
		at = len(text) - len(rest)
		if line, _, ok := strings.Cut(rest[:min(3, len(rest))], "\n"); ok && listed(strings.TrimSuffix(line, "\r"), "\\ ` ^") {
			at += len(line) + 1 // The command goes on in the next line.
			continue
		}
		n := shellWordLength(rest)
		if n == 0 || listed(rest[:n], "> >> < 2> 2>&1 #") {
			return args
		}
		args = append(args, value{text: rest[:n], start: at}.unquoted())
		at += n
	}
}

// shellWordLength is 0 at the end of a command.
func shellWordLength(s string) int {
	for i := 0; i < len(s); i++ {
		switch c, rest := s[i], s[i+1:]; {
		case c <= ' ' || c == '`',
			c == '\\' && strings.HasPrefix(rest, "n") && byteAt(s, i-1) != '\\',
			// People leave these unquoted inside a password.
			among(c, "|;&") && (i == 0 || rest == "" || rest[0] <= ' ' || rest[0] == c && strings.HasPrefix(rest[1:], " ")):
			return i
		case c == '"' || c == '\'' || c == '\\' && strings.HasPrefix(rest, `"`):
			n := stringLength(s[i:])
			if n < 0 {
				return i // The quote closes a string that the command is in.
			}
			i += n - 1
		}
	}
	return len(s)
}

// quoteAt returns the quote that s starts with, or "".
func quoteAt(s string) string {
	for _, quote := range [...]string{`\"`, `"`, `'`, "`"} {
		if strings.HasPrefix(s, quote) {
			return quote
		}
	}
	return ""
}

// stringLength measures the quoted string that s starts with. It is 0 if there is none, and -1 if it is not closed.
func stringLength(s string) int {
	quote := quoteAt(s)
	if quote == "" {
		return 0
	}
	if n := closingQuote(s[len(quote):], quote); n >= 0 {
		return n + 2*len(quote)
	}
	return -1
}

// listItems reads what is between commas, from text[at] to the bracket that
// closes the list. It also returns where it stopped.
func listItems(text string, at int) (items []value, end int) {
	text = text[:min(at+maxArguments, len(text))]
	start, depth := at, 0
	for ; at < len(text); at++ {
		switch c, n := text[at], stringLength(text[at:]); {
		case n < 0:
			return items, at
		case n > 0:
			at += n - 1
		case among(c, "([{"):
			depth++
		case depth > 0 && among(c, ")]}"):
			depth--
		case depth == 0 && among(c, ",)]}"):
			items, start = append(items, trimmed(text, span{start, at})), at+1
			if c != ',' {
				return items, at
			}
		}
	}
	return items, at
}

// trimmed returns a part of text without the space and quotes around it.
func trimmed(text string, s span) value {
	rest := strings.TrimLeft(s.of(text), " \t\r\n")
	v := value{text: strings.TrimRight(rest, " \t\r\n"), start: s.end - len(rest)}
	if inside := v.unquoted(); inside.quoted {
		return inside
	}
	return v
}

// unquoted takes the quotes off a word or, if it has none, the punctuation after it.
func (v value) unquoted() value {
	if v.quoted {
		return v
	}
	if quote := quoteAt(v.text); quote != "" {
		if n := closingQuote(v.text[len(quote):], quote); n >= 0 && trimPunctuation(v.text[n+2*len(quote):]) == "" {
			return value{v.text[len(quote):][:n], v.start + len(quote), true}
		}
	}
	return value{trimPunctuation(v.text), v.start, false}
}

// from returns what is left of a value after n bytes.
func (v value) from(n int) value { return value{v.text[n:], v.start + n, v.quoted}.unquoted() }

// where returns the value's span if it passes the test.
func (v value) where(secret func(string) bool) span { return when(secret(v.text), v.span()) }

func (v value) span() span { return span{v.start, v.start + len(v.text)} }
