package redact

import (
	"regexp"
	"strings"
)

// commandRules find passwords on command lines and in SQL.
func commandRules() []rule {
	const piped = `\b(?:echo|printf) (?:-[ne] |["']%s(?:\\n)?["'] )?["']?`
	const pipe = `["']? ?\|[^\n|]{0,120}`
	writers := []string{"echo ", "printf "}
	rules := []rule{
		{id: "powershell", keywords: []string{"convertto-securestring"}, pattern: `(?i)ConvertTo-SecureString (?:-String )?`, secret: valueIf(unlikeProse)},
		{
			id: "piped-password", keywords: writers, secret: groupIf(plausible),
			pattern: piped + `([^\s"']{4,200})` + pipe + `(?:--password-stdin|--with-token|--stdin|--passphrase-fd|sudo -k?S|secrets? (?:create|set|put)|kinit)`,
		},
		{id: "piped-login", keywords: writers, pattern: piped + `[\w.@-]{1,60}:([^\s"']{4,200})` + pipe + `(?:chpasswd|base64)`, secret: groupIf(plausible)},
		{id: "piped-to-encoder", keywords: writers, pattern: piped + `([^\s"':]{6,200})["']? ?\| ?base64`, secret: groupIf(unlikeProse)},
		{id: "piped-to-file", keywords: writers, pattern: piped + `([^\s"']{8,200})["']? ?>>? ?\S{0,80}(?:passw|secret|token|credential)`, secret: groupIf(unlikeProse)},
		{
			id: "here-string", keywords: []string{"-stdin", "--with-token", "secret ", "sudo -s"}, secret: valueIf(plausible),
			pattern: `(?:-stdin|--with-token|secret |sudo -S)[^\n|<]{0,80}<<< ?`,
		},
		{id: "user-flag", keywords: []string{" -u", " --user", " --login"}, pattern: ` (?:-[uU]|--user|--login)`, secrets: besideUserFlag},
		{
			id: "long-flag", keywords: []string{"pass", "pw", "secret", "token", "key"}, secret: flagged,
			pattern: `(?i)-[\w-]{0,30}(pass(?:word|wd|phrase)?|pwd?|secret|token|key)(?:[ ]|["'], ?|["']?\r?\n {0,24}- )`,
		},
		{id: "redis-auth", keywords: []string{"auth "}, pattern: `(?m)(?:^|> )AUTH (?:[a-z]{1,40} )?(\S{6,200})\r?$`, secret: groupIf(unlikeProse)},
		{id: "redis-acl", keywords: []string{"setuser "}, pattern: `(?i)SETUSER [^\n>]{1,120}>`, secret: valueIf(plausible)},
		{
			id: "sql", keywords: []string{"identified ", "password"}, secret: sqlPassword,
			pattern: `(?i:identified (?:with \w{1,40} )?by |(?:with|encrypted|login|(?:role|user) \S{1,60}) password |set password (?:for \S{1,80} )?= ?)|PASSWORD[ (]`,
		},
	}
	for _, p := range programs() {
		rules = append(rules, p.rule())
	}
	return rules
}

func (p program) rule() rule {
	names := strings.Split(p.names, "|")
	var keywords []string
	for _, name := range lowerAll(names) {
		if len(name) > 4 {
			keywords = append(keywords, name)
		} else { // So short a name is part of many words.
			keywords = append(keywords, name+" ", name+".", name+`"`, name+"'")
		}
	}
	for i, name := range names {
		names[i] = regexp.QuoteMeta(name)
	}
	return rule{id: names[0], keywords: keywords, pattern: `\b(?:` + strings.Join(names, "|") + `)[ ."']`, secrets: p.secrets}
}

func (p program) secrets(m match) (found []span) {
	at := m.group(0).end - 1
	if strings.HasPrefix(m.text[at:], ".exe") {
		at += len(".exe")
	}
	if strings.HasPrefix(m.text[at:], ".") {
		return nil
	}
	args := shellArguments(m.text[:commandLimit(m, at)], at)
	for _, in := range p.places {
		found = append(found, in(args)...)
	}
	return found
}

// commandLimit is where to stop reading a command. Its name may come again as an
// argument, but after a few times the rest is left to a later match.
func commandLimit(m match, at int) int {
	name, limit := m.group(0).of(m.text), min(at+maxArguments, len(m.text))
	for range 3 {
		next := strings.Index(m.text[at:limit], name)
		if next < 0 {
			return limit
		}
		at += next + len(name)
	}
	return at
}

// besideUserFlag covers the programs that are not listed: most that take a user with -u take the password with -p.
func besideUserFlag(m match) []span {
	at := m.group(0).start
	args := shellArguments(m.text[:commandLimit(m, at)], at)
	return option{flags: "-p -P -w -pw", apart: true, holds: whole(typedPassword)}.in(args)
}

// flagged takes a plain word after a flag for prose ("the --password flag"),
// unless another flag comes next.
func flagged(m match) span {
	name, _ := nameAt(m.text, m.group(1))
	if name[0] != '-' {
		return span{} // The hyphen is inside a word.
	}
	v := valueAfter(m)
	literal := v.quoted || strings.HasPrefix(m.text[v.start+len(v.text):], " -")
	if !argumentPassword(v.text) || !kindOf(name).fits(v.text, literal) {
		return span{}
	}
	return v.spanIn(m.text)
}

func sqlPassword(m match) span {
	v := valueAfter(m)
	oracle := strings.HasPrefix(m.group(0).of(m.text), "IDENTIFIED") // It needs no quotes.
	return when((v.quoted || oracle) && password.fits(v.text, v.quoted), v.span())
}
