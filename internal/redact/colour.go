package redact

import (
	"sort"
	"strings"
)

// escapes are the ways in which the escape character reaches a log: as itself, or spelled out.
var escapes = []string{"\x1b", `\u001b`, `\u001B`, `\x1b`, `\x1B`, `\033`, `\e`, "^[", "␛"}

// colourCodes returns the terminal control sequences in text, in order.
func colourCodes(text string) []span {
	var codes []span
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '[')
		if next < 0 {
			return codes
		}
		at += next
		if code := colourCodeAt(text, at); !code.empty() {
			if n := len(codes); n > 0 {
				code.start = max(code.start, codes[n-1].end)
			}
			codes, at = append(codes, code), code.end-1
		}
	}
}

// colourCodeAt returns the sequence whose bracket is text[at], if there is one.
func colourCodeAt(text string, at int) span {
	parameters := leading(text[at+1:], func(c byte) bool { return isDigit(c) || among(c, ";:?") })
	final := at + 1 + parameters
	if !isLetter(byteAt(text, final)) {
		return span{}
	}
	for _, escape := range escapes {
		if strings.HasSuffix(text[:at], escape) {
			// Many programs reset the character set just before they reset the colour.
			before := strings.TrimSuffix(text[:at-len(escape)], escape+"(B")
			// The R of a mask would end a sequence too.
			return when(!strings.HasPrefix(text[at:], Mask[:2]), span{len(before), final + 1})
		}
	}
	// Copying from a terminal often drops the escape character.
	return when(parameters > 0 && text[final] == 'm', span{at, final + 1})
}

// secretsUnderColour finds the secrets that show once the colour codes are taken out of text.
// A secret with a code inside it is returned whole.
func (s *scanner) secretsUnderColour(text string) []span {
	codes := colourCodes(text)
	if len(codes) == 0 {
		return nil
	}
	var plain strings.Builder
	// starts[i] is where the text after codes[i] starts in plain.
	starts := make([]int, len(codes))
	done := 0
	for i, code := range codes {
		plain.WriteString(text[done:code.start])
		starts[i], done = plain.Len(), code.end
	}
	plain.WriteString(text[done:])
	original := func(at int) int {
		if i := sort.SearchInts(starts, at+1) - 1; i >= 0 {
			return codes[i].end + at - starts[i]
		}
		return at
	}
	found := s.secrets(plain.String())
	for i, secret := range found {
		found[i] = span{original(secret.start), original(secret.end-1) + 1}
	}
	return found
}
