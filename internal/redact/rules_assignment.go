package redact

import (
	"slices"
	"strings"
)

// assignmentRules find a value given to a name that says it is secret. The
// patterns stop short of the value, so that one which is turned down does not
// hide an assignment inside it.
func assignmentRules() []rule {
	keywords := []string{"pass", "pwd", "_pw", "secret", "token", "key", "credential", "auth", "_pat"}
	name := `(?i)((?:` + strings.Join(keywords, "|") + `)[\w-]{0,20})`
	return []rule{
		{
			id: "assignment", keywords: keywords, secret: assigned,
			pattern: name + `(?:\\?["']\]?|\*\*|\x60|: ?(?:str|string|&str))?[ \t]{0,24}(?::=|=>|\?=|[:=])(?:\*\* )?[ \t]{0,24}`,
		},
		{
			// A Kubernetes env entry, a NuGet setting, a Terraform variable.
			id: "name-and-value", keywords: keywords, secret: assigned,
			pattern: name + `["']?[,\s{]{1,24}"?(?:value|default)"? {0,8}[:=] {0,8}`,
		},
		{id: "xml-element", keywords: keywords, secret: element, pattern: name + `>([^<>\s]{4,200})</`},
		{
			id: "setter-call", keywords: keywords, secret: argument,
			pattern: `(?i)(?:set_?(?:env|property|header)|putenv|getenv|\.set|\.put|\.get)\(["'][\w.-]{0,40}` + name + `["'], ?`,
		},
	}
}

func assigned(m match) span {
	name, before := nameAt(m.text, m.group(1))
	kind := kindOf(name)
	if kind == harmless {
		return span{}
	}
	v := valueAfter(m)
	operator := m.text[m.group(1).end:m.group(0).end]
	if !v.quoted && v.text != "" && among(v.text[0], "=:>-") && (!random(v.text) || len(v.text) < 12) {
		return span{} // ==, ::, or a default as in ${PASSWORD:-}
	}
	// A bare word may be a variable, a type or the rest of a sentence, except in
	// the syntax of a shell, a connection string or a configuration file.
	var literal bool
	switch operator {
	case "=":
		literal = shouted(name) || among(before, ";?&") || name[0] == '-' || dotted(name)
	case ": ":
		indent := lineBefore(m.text, m.group(1).end-len(name), 40)
		yaml := strings.Trim(indent, " -") == "" && isLower(name[0]) && !has(v.text, isUpper)
		literal = (yaml || shouted(name)) && endsLine(m.text[v.start+len(v.text):])
	}
	if !kind.fits(v.text, v.quoted || literal && !code(v.text)) {
		return span{}
	}
	return v.spanIn(m.text)
}

func element(m match) span {
	name, _ := nameAt(m.text, m.group(1))
	return when(kindOf(name).fits(m.group(2).of(m.text), true), m.group(2))
}

func argument(m match) span {
	return when(valueAfter(m).quoted, assigned(m))
}

// nameAt widens s to the start of the name it ends, and returns the byte before.
func nameAt(text string, s span) (name string, before byte) {
	for limit := max(s.start-64, 0); s.start > limit && isName(text[s.start-1]); {
		s.start--
	}
	if s.start > 0 {
		before = text[s.start-1]
	}
	return s.of(text), before
}

func shouted(name string) bool { return !has(name, isLower) }

// dotted is true of a key in a properties file, such as spring.datasource.password.
func dotted(name string) bool { return strings.Count(name, ".") >= 2 && !has(name, isUpper) }

func endsLine(rest string) bool { return rest == "" || among(rest[0], "\r\n") }

// A kind is what a name says about its value.
type kind int

const (
	harmless    kind = iota
	password         // chosen by a person, so it may look like anything
	key              // a credential, whatever its shape
	possibleKey      // a credential only if it looks like nothing else
)

func kindOf(name string) kind {
	parts := slices.DeleteFunc(slices.Collect(words(name)), func(w string) bool {
		return isDigit(w[0]) || listed(w, "prod production dev staging test live base b value data old new plain hex")
	})
	if len(parts) == 0 {
		return harmless
	}
	last, qualifier := strings.ToLower(parts[len(parts)-1]), ""
	if len(parts) > 1 {
		qualifier = parts[len(parts)-2]
	}
	endsWith := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(last, s) })
	}
	switch {
	case endsWith("password", "passwd", "passphrase", "passcode") || listed(last, "pwd sshpass requirepass storepass keypass"):
		return password
	case listed(last, "pass pw"):
		if listed(qualifier, "db smtp mail admin user root redis mysql pg default auth ftp proxy ssh become store key") {
			return password
		}
		return possibleKey
	case listed(last, "key token") && listed(qualifier, publicWords):
		return harmless
	case endsWith("secret") && shouted(name):
		return password
	case endsWith("secret", "token", "apikey", "accesskey", "secretkey"),
		last == "key" && listed(qualifier, "api access secret private auth account signing encryption master "+
			"license client app subscription shared admin service hmac functions"):
		return key
	case listed(last, "auth credential credentials pat"),
		last == "key" && shouted(name):
		return possibleKey
	}
	return harmless
}

// fits reports whether v is a secret of this kind. A literal is known not to be
// code or prose.
func (k kind) fits(v string, literal bool) bool {
	switch k {
	case password:
		return literal && plausible(v) && !sentence(v) || unlikeProse(v) && !strings.Contains(v, " ")
	case key:
		return generated(v, 8) && (len(v) > 12 || literal || !publicID(v)) ||
			literal && len(v) >= 8 && only(v, isAlnum) && has(v, isDigit) && plausible(v)
	case possibleKey:
		return generated(v, 12) && !publicID(v)
	default:
		return false
	}
}

// sentence tells a label or message, as in a translation file, from a passphrase.
func sentence(v string) bool {
	return strings.Contains(v, " ") && (isUpper(v[0]) || mentions(v, "is must be the not or")) || !has(v, isAlnum)
}
