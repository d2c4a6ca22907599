package redact

import "strings"

// nearbyRules are the last resort, for the formats that no rule knows: a word that
// looks like a password is taken for one if it comes soon after a mention of one.
func nearbyRules() []rule {
	mentions := []string{"passw", "passphrase", "pwd", "credentials", "basic_auth", "basicauth"}
	return []rule{
		{id: "near-mention", keywords: mentions, pattern: `(?i)(?:` + strings.Join(mentions, "|") + `)`, secrets: nearMention},
		{id: "after-address", keywords: []string{"@"}, pattern: `\w@[a-z\d-]{1,40}\.[a-z.]{2,24}(?:[:,]| [/|] |["'], ?["'])`, secret: valueIf(typedPassword)},
	}
}

func nearMention(m match) (found []span) {
	const reach = 80
	inWord := func(c byte) bool { return isToken(c) || among(c, "!@#$%^&*+./\\") || aboveASCII(c) }
	at := m.group(0).end
	text := m.text[:min(at+reach+maxValue, len(m.text))]
	at += leading(text[at:], inWord)
	for limit := min(m.group(0).end+reach, len(text)); at < limit; at++ {
		word := strings.TrimRight(text[at:][:leading(text[at:], inWord)], ".")
		// A bracket after it makes it a function or an array.
		if evidentPassword(word) && !among(byteAt(text, at+len(word)), "([") {
			found = append(found, span{at, at + len(word)})
		}
		at += len(word)
	}
	return found
}

// evidentPassword is true of random letters and digits, and of a word or two with a number after
// them. It is false of the longer names in code, and of Markdown.
func evidentPassword(v string) bool {
	if !typedPassword(v) || kindOf(v) != harmless {
		return false
	}
	if only(v, isAlnum) && len(v) >= 12 && random(v) {
		return true
	}
	stem := v[:leading(v, isLetter)]
	number := strings.Trim(v[len(stem):], "!@#$%&*")
	return len(stem) >= 4 && count(stem, isUpper) <= 2 && len(number) >= 2 && only(number, isDigit)
}
