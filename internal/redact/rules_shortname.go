package redact

import "strings"

// shortNameRules find values whose names are so short that they have other
// meanings too. What stands beside the name then has to decide.
func shortNameRules() []rule {
	const operator = `["']? ?[:=] ?`
	spellings := func(names ...string) (keywords []string) {
		for _, name := range names {
			keywords = append(keywords, name+":", name+"=", name+" :", name+" =", name+`"`, name+"'")
		}
		return keywords
	}
	return []rule{
		{id: "short-password", keywords: []string{"pass", "pw", "p/w"}, pattern: `(?i)\b(pass|pw|p/w)` + operator, secret: shortPassword},
		{id: "letter-password", keywords: spellings("p"), pattern: `\b(p)(?:[:=]| [:=]|["'] ?[:=]) ?`, secret: shortPassword},
		{id: "short-key", keywords: []string{"sk", "tok", "sec"}, pattern: `(?i)(?:\b|_)(?:sk|tok|sec)` + operator + `["']?([\w+/=-]{20,})`, secret: groupIf(secretKey)},
		{id: "bare-key", keywords: spellings("key"), pattern: `(?i)\bkey(?:[:=]| [:=]|["'] ?[:=]) ?["']?([A-Za-z0-9+/]{20,}={0,2})(?:[^\w.-]|$)`, secret: bareKey},
		{id: "pin", keywords: []string{"pin"}, pattern: `(?i)(?:\b|_)pin(?:_?code)?(?:` + operator + `| is )["']?(\d{4,8})(?:[^\w.-]|\.?$|\.\s)`, secret: groupOrMatch},
	}
}

func secretKey(v string) bool { return possibleKey.fits(v, false) }

func bareKey(m match) span {
	return when(!mentions(lineBefore(m.text, m.group(1).start, 40), publicWords), groupIf(secretKey)(m))
}

func shortPassword(m match) span {
	name, v := m.group(1), valueAfter(m)
	if !has(v.text, isLetter) || !password.fits(v.text, v.quoted) || !v.quoted && strings.Contains(strings.TrimRight(v.text, "="), "=") {
		return span{}
	}
	word, line := name.of(m.text), lineBefore(m.text, name.start, 40)
	// "second pass: v2-layout" is prose, and "PASS: TestV2" a test's verdict.
	isField := word == "pass" && !has(line, isAlnum) || word == "PASS" && m.text[name.end] == '='
	evident := unlikeProse(v.text) && (isField || len(word) > 1 && len(word) < len("pass"))
	return when(evident || besideAccount(m.text, name), v.spanIn(m.text))
}

var accountField = lazyRegexp(`(?i)(?:\b|_)(?:u|user|user_?name|login|e?mail|uid|account)["']? ?[:=]`)

// besideAccount reports whether a field such as "user:" stands close to a name.
func besideAccount(text string, name span) bool {
	const reach = 80
	return accountField().MatchString(text[max(name.start-reach, 0):min(name.end+reach, len(text))])
}
