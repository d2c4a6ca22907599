package redact

import "strings"

const (
	// fillerWords mark a value that the reader is meant to replace.
	fillerWords = "your my example placeholder changeme changeit change replace redacted dummy fake sample here insert todo"
	// secretWords in a value show that it names a secret, rather than being one.
	secretWords = "password passwd pass pwd pw passphrase secret secrets token tokens key apikey credentials"
	// publicWords, before "key" or "token", name one that opens nothing.
	publicWords = "public pub publishable cache idempotency partition foreign page continuation pagination cancellation"
	// numberedTerms start jargon that has digits in it, such as sha256.
	numberedTerms = "sha md aes rsa utf base argon pbkdf bcrypt oauth ed hs rs pkcs int uint varchar v"
	// blankWords are what code and forms put where a secret would go.
	blankWords = "true false null nil none undefined empty string str text required optional hidden masked " +
		"yes no on off test foo bar value env default omit unset bool boolean bytes number unknown hash hashed"
)

// placeholder reports whether v stands in for a secret: a variable, a template,
// a row of stars or an instruction such as YOUR_KEY_HERE.
func placeholder(v string) bool {
	if v == "" || reference(v) || listed(v, blankWords) {
		return true
	}
	for _, filler := range [...]string{"xxxxx", "XXXXX", "***", "...", "…", "•••", "EXAMPLE", Mask} {
		if strings.Contains(v, filler) {
			return true
		}
	}
	if strings.Trim(v, v[:1]) == "" {
		return true
	}
	if !only(v, func(c byte) bool { return isName(c) || c == ' ' }) || random(v) {
		return false
	}
	return mentions(v, fillerWords) || !has(v, isDigit) && mentions(v, secretWords)
}

// reference reports whether v is syntax that fetches or marks a value. One sigil
// is not enough, since a generated password may start with any of them.
func reference(v string) bool {
	for _, opening := range [...]string{"${", "$(", "{{", "#{", "<%", "%(", "$env:", "op://", "vault:", "arn:", "ENC[", "@Microsoft."} {
		if strings.HasPrefix(v, opening) {
			return true
		}
	}
	if strings.Contains(v, "${") && strings.Contains(v, "}") || strings.HasPrefix(Mask, strings.TrimLeft(v, "\\\"'`*")) {
		return true
	}
	switch first, rest := v[0], v[1:]; first {
	case '<', '{', '[', '(':
		return rest == "" || among(v[len(v)-1], ">}])") || spelledOut(rest)
	case '$', '%', '@', ':', '*', '&', '!', '\\', '?':
		name := strings.TrimRight(strings.TrimPrefix(rest, "$"), "%@")
		return len(name) <= 2 || spelledOut(name) || first == '$' && code(name)
	}
	return false
}

// spelledOut reports whether v is an identifier made of words.
func spelledOut(v string) bool {
	return only(v, isName) && (!random(v) || !has(v, isDigit) && (!has(v, isLower) || strings.Contains(v, "_")))
}

// code reports whether the unquoted v is an expression, such as cfg.Password,
// getenv("X") or Option<String>.
func code(v string) bool {
	name := strings.TrimSuffix(v[:leading(v, isName)], "-")
	rest := v[len(name):]
	if name == "" || isDigit(name[0]) {
		return false
	}
	if random(name) {
		// Short names are not words either, so ask more of them: f[i] or fn(x).
		return len(rest) >= 2 && listed(rest[:1]+rest[len(rest)-1:], "() []")
	}
	if rest == "" || rest == "!" || rest == "?" {
		// A number at the end, as in "winter.garden7", is how people write passwords.
		return strings.Contains(name, ".") && !isDigit(name[len(name)-1])
	}
	for _, operator := range [...]string{"(", "[", "<", "{", "::", "->", "?.", "!(", "!."} {
		if strings.HasPrefix(rest, operator) {
			return true
		}
	}
	return false
}

// location reports whether v is a path or a URL.
func location(v string) bool {
	if strings.Contains(v, "://") || len(v) > 2 && isLetter(v[0]) && v[1:3] == `:\` {
		return true
	}
	for _, root := range [...]string{"./", "../", "~/"} {
		if strings.HasPrefix(v, root) {
			return true
		}
	}
	return strings.Contains(v, "/") && only(v, func(c byte) bool { return isName(c) || c == '/' }) && !random(v)
}

// publicID reports whether v has the shape of an identifier that is no secret
// unless its name says so: a digest, a UUID, or the id of a call or message.
func publicID(v string) bool {
	if only(v, isHex) {
		return len(v) <= 12 || len(v) == 40 || len(v) == 64
	}
	if len(v) == 36 && strings.Count(v, "-") == 4 && only(v, func(c byte) bool { return isHex(c) || c == '-' }) {
		return true
	}
	prefix := v[:leading(v, isAlnum)]
	return prefix != v && listed(prefix, "call toolu tooluse msg req resp chatcmpl sha1 sha256 sha384 sha512")
}

// plausible reports whether v could be a password, in a place that holds one.
func plausible(v string) bool {
	return len(v) >= 4 && !placeholder(v) && !location(v)
}

// unlikeProse reports whether v could be a password and not a word of a
// sentence or a program, in a place that may hold either.
func unlikeProse(v string) bool {
	if len(v) < 6 || !plausible(v) || code(v) || !has(v, isAlnum) {
		return false
	}
	if listed(v[:leading(v, isLetter)], numberedTerms) && (len(v) < 12 || !random(v)) {
		return false
	}
	if !has(v, isLetter) {
		return only(v, isDigit)
	}
	// A variable that holds a password is seldom one third capitals.
	if len(v) >= 10 && (random(v) || only(v, isLetter) && has(v, isLower) && 3*count(v, isUpper) > len(v)) {
		return true
	}
	if number := leading(v, isDigit); number > 0 && number <= 3 && among(v[number], "-+") {
		return false // "12-character"
	}
	return has(v, isDigit) || strings.ContainsAny(v[1:len(v)-1], "!@#$%^&*")
}

// typedPassword reports whether v looks like a password and little else, in a
// place that only hints at one: it mixes three kinds of character, or is random.
func typedPassword(v string) bool {
	if len(v) < 8 || len(v) > 64 || strings.ContainsAny(v, " /\\.:,=()[]{}<>|") || !unlikeProse(v) || publicID(v) {
		return false
	}
	if strings.ContainsAny(v, "-_") && !random(v) && !strings.ContainsAny(v, "!@#$%^&*") {
		return false // A name, such as Build-2026.
	}
	return has(v, isUpper) && has(v, isLower) && (count(v, isDigit) >= 2 || !only(v, isToken) || random(v))
}

// generated reports whether v could be a machine-made key of some length.
func generated(v string, least int) bool {
	return len(v) >= least && !strings.Contains(v, " ") && only(v, func(c byte) bool { return c < 0x7f }) &&
		random(v) && plausible(v) && !code(v) && (has(v, isDigit) || len(v) >= 16)
}
