package redact

import "strings"

// commandRules find passwords on command lines and in SQL.
func commandRules() []rule {
	// arguments may go on over continued lines, but not into the next command.
	const arguments = `(?:[ \t](?:[^\n|;&]|\\\n){0,200}?)?[ \t]`
	flag := func(id, programs, flag string) rule {
		return rule{
			id: id, keywords: strings.Split(programs, "|"), secret: valueIf(argumentPassword),
			pattern: `\b(?:` + programs + `)` + arguments + flag,
		}
	}
	return []rule{
		flag("mysql", "mysql|mysqldump|mysqladmin|mariadb", `-p`),
		flag("login", "docker login|podman login|registry login|az login|oc login|cf login|mongo|mongosh|mongodump|mongorestore", `-p[ =]`),
		flag("redis", "redis-cli|valkey-cli", `-a `),
		flag("capital-p", "sqlcmd|bcp|mosquitto_pub|mosquitto_sub|ipmitool|zip|unzip", `-P `), //nolint:misspell // The broker's name.
		flag("ldap", "ldapsearch|ldapadd|ldapmodify|ldapwhoami", `-w `),
		flag("github-secret", "gh secret set", `(?:-b|--body)[ =]`),
		{id: "sshpass", keywords: []string{"sshpass"}, pattern: `\bsshpass -p ?`, secret: valueIf(argumentPassword)},
		{id: "htpasswd", keywords: []string{"htpasswd"}, pattern: `\bhtpasswd -\w{0,3}b\w{0,3} (?:\S{0,80}[./]\S{1,80} )?[\w-]{1,40} `, secret: valueIf(argumentPassword)},
		{id: "openssl", keywords: []string{" pass:"}, pattern: `-pass(?:in|out|word)? pass:`, secret: valueIf(plausible)},
		{id: "powershell", keywords: []string{"convertto-securestring"}, pattern: `(?i)ConvertTo-SecureString (?:-String )?`, secret: valueIf(unlikeProse)},
		{
			id: "user-and-password", keywords: []string{"curl"}, secret: valueIf(plausible),
			pattern: `\bcurl` + arguments + `(?:-u ?|--user[ =]|--proxy-user[ =])["']?[\w.@+$/-]{0,80}:`,
		},
		{
			id: "piped-password", keywords: []string{"echo ", "printf "}, secret: groupIf(plausible),
			pattern: `\b(?:echo|printf) (?:-n )?["']?([^\s"']{4,200})["']? ?\|[^\n|]{0,120}(?:--password-stdin|--with-token|sudo -S)`,
		},
		{
			id: "long-flag", keywords: []string{"pass", "secret", "token", "key"}, secret: flagged,
			pattern: `(?i)(?:--[\w-]{0,30}|[ ]-(?:store|key)?)(pass(?:word|wd|phrase)?|secret|token|key)[ ]`,
		},
		{
			id: "sql", keywords: []string{"identified ", "password "}, secret: quotedPassword,
			pattern: `(?i:identified (?:with \w{1,40} )?by|(?:with|encrypted|login) password) |PASSWORD `,
		},
	}
}

// argumentPassword turns down the next flag, and the ports in "--name mysql -p3306:3306".
func argumentPassword(v string) bool {
	if strings.Contains(v, ":") && !has(v, isLetter) {
		return false
	}

	return plausible(v) && (v[0] != '-' || len(v) >= 12 && random(v))
}

// flagged takes a plain word after a flag for prose ("the --password flag"),
// unless another flag comes next.
func flagged(m match) span {
	name, _ := nameAt(m.text, m.group(1))
	v := valueAfter(m)
	literal := v.quoted || strings.HasPrefix(m.text[v.start+len(v.text):], " -")
	if !argumentPassword(v.text) || !kindOf(name).fits(v.text, literal) {
		return span{}
	}
	return v.spanIn(m.text)
}

func quotedPassword(m match) span {
	v := valueAfter(m)
	return when(v.quoted && password.fits(v.text, true), span{v.start, v.start + len(v.text)})
}
