package redact

import "strings"

// fileRules find secrets in the files that hold credentials, where only the format says what is what.
func fileRules() []rule {
	const field = `[A-Za-z_*][\w.@-]{0,62}`
	directives := []string{"requirepass", "masterauth", "rootpw", "bindpw", "auth_pass", "auth-pass", "authpass"}
	return []rule{
		{
			id: "pgpass", keywords: strings.Fields("0: 1: 2: 3: 4: 5: 6: 7: 8: 9: *:"), secret: pgpass,
			pattern: `[\w*]:(\d{0,4}[\d*]):(` + field + `):` + field + `:`,
		},
		{id: "netrc", keywords: []string{"login"}, pattern: `login[ \t]{1,8}\S{1,80}\s{1,16}password[ \t]{1,8}`, secret: netrc},
		{
			id: "directive", keywords: directives, secret: groupIf(argumentPassword),
			pattern: `(?m)(?:` + strings.Join(directives, "|") + `)[ \t]{1,24}"?([^\s"]{4,200})"?\r?$`,
		},
		{
			// As in /etc/shadow and .htpasswd. A hash can be cracked at leisure.
			id: "password-hash", keywords: []string{"$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2"}, secret: groupIf(hashed),
			pattern: `(\$(?:[156y]\$|2[aby]\$|apr1\$|argon2)[\w./+$=,]{19,}[\w/+=])`,
		},
		{id: "ldap-hash", keywords: []string{"sha}"}, pattern: `(\{S?SHA\}[A-Za-z0-9+/]{27,}={0,2})`, secret: groupIf(hashed)},
		{id: "dovecot", keywords: []string{":{plain}"}, pattern: `:\{PLAIN\}([^\s:]{4,200})`, secret: groupIf(plausible)},
		{id: "postfix", keywords: []string{":25", ":465", ":587"}, pattern: `(?m):(?:25|465|587)[ \t]{1,24}[\w.@+-]{1,80}:(\S{4,200})\r?$`, secret: groupIf(plausible)},
		{id: "pgbouncer", keywords: []string{`" "`}, pattern: `(?m)^"[\w.@-]{1,63}" "([^\s"]{6,200})"\r?$`, secret: groupIf(unlikeProse)},
		{id: "openvpn", keywords: []string{"<auth-user-pass>"}, pattern: `<auth-user-pass>\s{1,8}\S{1,80}\s{1,8}`, secret: valueIf(plausible)},
		{id: "chap-secrets", keywords: []string{"p-secrets"}, pattern: `(?m)^\S{1,60}[ \t]{1,24}\S{1,60}[ \t]{1,24}"?([^\s"]{6,200})"?[ \t]{1,24}[*\d.]{1,15}\r?$`, secret: groupIf(unlikeProse)},
		{id: "router", keywords: []string{" secret "}, pattern: `(?:enable|username \S{1,40}(?: privilege \d{1,2})?) secret (?:\d )?`, secret: valueIf(unlikeProse)},
		{id: "ipsec", keywords: []string{`psk "`, `eap "`, `xauth "`}, pattern: `: (?:PSK|EAP|XAUTH) "([^\n"]{4,200})"`, secret: groupIf(plausible)},
		{id: "aws-key-pair", keywords: []string{"akia", "asia"}, pattern: `\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`, secrets: awsSecretsNear},
		// Stored text can have a pair whose id alone was masked.
		{id: "aws-masked-pair", keywords: lowerAll([]string{Mask}), pattern: `\[REDACTED\][\s,;:|"']{1,6}([A-Za-z0-9+/]{40,})`, secret: groupIf(awsSecret)},
	}
}

// pgpass reads host:port:database:user:password, which is not file:line:text or an IPv6 address.
func pgpass(m match) span {
	port, database := m.group(1).of(m.text), m.group(2).of(m.text)
	rest := m.text[m.group(0).end:]
	v := value{text: rest[:leading(rest, func(c byte) bool { return c > ' ' && !among(c, "\"'`") })], start: m.group(0).end}
	if port == "*" || len(port) == 4 && port[1:3] == "43" { // 5432, and the ports of its neighbours and poolers
		return when(has(v.text, isAlnum), v.where(plausible))
	}
	return when(len(port) >= 4 && !only(database, isHex), v.where(unlikeProse))
}

func netrc(m match) span {
	before := m.text[max(m.group(0).start-200, 0):m.group(0).start]
	return when(strings.Contains(before, "machine ") || strings.HasSuffix(strings.TrimSpace(before), "default"), valueIf(plausible)(m))
}

func hashed(v string) bool { return has(v, isUpper) && has(v, isLower) && !placeholder(v[1:]) }

// awsSecretsNear finds the secret key beside an access key's id, whatever stands between them.
func awsSecretsNear(m match) (found []span) {
	const reach = 240
	id := m.group(0)
	for at, end := max(id.start-reach, 0), min(id.end+reach, len(m.text)); at < end; at++ {
		n := leading(m.text[at:min(at+reach, len(m.text))], func(c byte) bool { return c != '=' && isBase64(c) })
		if word := (span{at, at + n}); awsSecret(word.of(m.text)) {
			found = append(found, word)
		}
		at += n
	}
	return found
}

// awsSecret is true of 40 characters of base64 with more capitals than a path or a name has.
func awsSecret(v string) bool {
	return len(v) == 40 && count(v, isUpper) >= 7 && count(v, isLower) >= 7 && !placeholder(v)
}
