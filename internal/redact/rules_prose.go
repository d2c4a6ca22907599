package redact

import "strings"

// proseRules find secrets that someone states in a sentence. The same shape,
// a name and then a value, covers .netrc, redis.conf and "config set" commands.
func proseRules() []rule {
	const (
		// subject is "for the staging database" and the like.
		subject = ` (?:for|of|on|to|in)(?: [\w@.'/-]{1,40}){1,5}?`
		verb    = `(?:(?: (?:is now|is still|is set to|is|was|to|should be|will be|as)):?|:)\s{1,2}`
	)
	passwords := []string{"password", "passphrase", "passcode", "passwd", "pwd", "requirepass"}
	keys := []string{"key", "token", "secret"}
	password := `(?i)(?:` + strings.Join(passwords, "|") + `)`
	key := `(?i)(` + strings.Join(keys, "|") + `)`
	const longWord = `["'\x60]?([\w+/~-][\w+/=.~-]{14,}[\w+/=~-])`
	return []rule{
		{id: "stated-password", keywords: passwords, pattern: password + `(?:` + verb + `| )`, secret: stated},
		{id: "described-password", keywords: passwords, pattern: password + subject + verb, secret: stated},
		{id: "stated-key", keywords: keys, pattern: key + `(?:` + verb + `| )` + longWord, secret: statedKey},
		{id: "described-key", keywords: keys, pattern: key + subject + verb + longWord, secret: statedKey},
		{id: "usual-login", keywords: []string{"admin:", "admin/", "root:", "root/"}, pattern: `\b(?:admin|root)[:/]`, secret: usualLogin},
		{
			id: "stated-login", keywords: []string{"credentials", "creds", "login"}, secret: valueIf(unlikeProse),
			pattern: `(?i)(?:credentials|creds|login)(?: are| is|:) [\w@.-]{1,60}(?: / |[/:])`,
		},
	}
}

// usualLogin takes what follows admin: or root/ for a password, unless that is part of a path.
func usualLogin(m match) span {
	return when(!among(byteAt(m.text, m.group(0).start-1), "/.-"), valueIf(typedPassword)(m))
}

func stated(m match) span {
	v := valueAfter(m)
	// Quotes after "is" leave no doubt, but backticks more often hold code.
	certain := v.quoted && m.text[v.start-1] != '`' && strings.HasSuffix(m.group(0).of(m.text), " is ")
	// "password 9fceb02" and "password 20260301" are a commit and a date.
	if !password.fits(v.text, certain) || !certain && only(v.text, isHex) && len(v.text) <= 8 && !strings.Contains(m.group(0).of(m.text), " is") {
		return span{}
	}
	return v.spanIn(m.text)
}

func statedKey(m match) span {
	name, v := m.group(1), m.group(2).of(m.text)
	phrase := lineBefore(m.text, name.end, 32)
	if !generated(v, 16) || !has(v, isDigit) && strings.ContainsAny(v, "./") {
		return span{}
	}
	// "The API key is" can be trusted with a value of any shape, "the key is" cannot.
	stated := kindOf(phrase)
	if publicID(v) {
		return when(stated == key && m.group(2).start-name.end <= len(" is: '"), m.group(2))
	}
	unqualified := strings.EqualFold(name.of(m.text), "key") && !strings.ContainsAny(v, "./") && !only(v, isHex) &&
		!mentions(phrase, publicWords+" primary host gpg object")
	return when(stated != harmless || unqualified, m.group(2))
}
