package redact

import "strings"

// assignmentRules find a value given to a name that says it is secret. The
// patterns stop short of the value, so that one which is turned down does not
// hide an assignment inside it.
func assignmentRules() []rule {
	keywords, name := nameKeywords, secretName
	return []rule{
		{
			id: "assignment", keywords: keywords, secret: assigned,
			pattern: name + `(?:\\?["']\]?|\*\*|\x60|: ?(?:str|string|&str))?[ \t]{0,24}(?::=|=>|\?=|[:=：])(?:\*\* )?[ \t]{0,24}(?:&\w{1,20} |!!\w{3,6} )?`,
		},
		{
			// A Kubernetes env entry, a NuGet setting, a Terraform variable.
			id: "name-and-value", keywords: keywords, secret: assigned,
			pattern: name + `["']?[,\s{]{1,24}"?(?:value|default)"? {0,8}[:=] {0,8}`,
		},
		{id: "xml-element", keywords: keywords, secret: element, pattern: name + `>\s{0,40}(?:<!\[CDATA\[)?([^<>\s]{4,200}?)(?:\]\]>)?\s{0,40}</`},
		{id: "property-list", keywords: keywords, secret: element, pattern: name + `</key>\s{0,40}<string>([^<>]{4,200})</`},
		{id: "login-pair", keywords: []string{"auth", "cred", "login"}, secret: valueIf(pairedPassword), pattern: `(?:AUTH|CREDENTIALS|CREDS|LOGIN)(?:=|: )["']?[\w.@-]{1,60}[:/]`},
		{
			id: "setter-call", keywords: keywords, secret: argument,
			pattern: `(?i)(?:set_?(?:env|property|header)|putenv|getenv|define|\.set|\.put|\.get)\(["'][\w.-]{0,40}` + name + `["'], ?`,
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
		literal = shouted(name) || among(before, ";?&") || name[0] == '-' || dotted(name) ||
			before == ',' && strings.Contains(lineBefore(m.text, v.start, 200), " -o ") // mount's options
	case ": ":
		indent := lineBefore(m.text, m.group(1).end-len(name), 40)
		yaml := strings.Trim(indent, " -") == "" && isLower(name[0]) && !has(v.text, isUpper)
		literal = (yaml || shouted(name)) && endsLine(m.text[v.start+len(v.text):])
	}
	literal = literal || iniSetting(m.text, span{m.group(1).end - len(name), m.group(1).end}, v)
	if !kind.fits(v.text, v.quoted || literal && !code(v.text)) {
		return span{}
	}
	return v.spanIn(m.text)
}

// iniSetting reports whether a name and a plain word fill a line beside one that names an account, as in my.cnf.
func iniSetting(text string, name span, v value) bool {
	return byteAt(text, name.start-1) == '\n' && endsLine(text[v.span().end:]) && only(v.text, isLower) && besideAccount(text, name)
}

// pairedPassword turns down the rest of a URL or a path, and a port.
func pairedPassword(v string) bool {
	return plausible(v) && has(v, isLetter) && !strings.Contains(v, "/")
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
