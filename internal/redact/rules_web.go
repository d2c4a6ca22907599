package redact

import "strings"

// webRules find credentials in URLs, connection strings and HTTP headers.
func webRules() []rule {
	return []rule{
		{
			// The password runs to the last @, since people do not escape it.
			id: "url-password", keywords: []string{"://"}, secret: urlPassword,
			pattern: `://[^\s:/?#"'<>\[]{0,100}:([^\s"'\x60]{1,300})@[\w\[$<{-]`,
		},
		{id: "url-token", keywords: []string{"://"}, pattern: `://([\w-]{20,200})(?::|:x-oauth-basic)?@\w`, secret: groupIf(longKey)},
		{id: "go-mysql-dsn", keywords: []string{"@tcp(", "@unix("}, pattern: `\w:([^\s"'\x60]{1,100})@(?:tcp|unix)\(`, secret: groupIf(plausible)},
		{id: "oracle-login", keywords: []string{"sqlplus ", "oracle:thin:"}, pattern: `(?:sqlplus |oracle:thin:)\w{1,40}/([^\s"']{1,100})@`, secret: groupIf(plausible)},
		{
			id: "url-signature", keywords: []string{"sig=", "signature="}, secret: groupIf(longKey),
			pattern: `(?i)(?:\bsig|(?:[?&]|x-amz-|x-goog-|x-ghcr-)signature)=([\w%+/=~-]{16,})`,
		},
		{
			id: "webhook", keywords: []string{"hooks.slack.com/", "/api/webhooks/", "hooks.zapier.com/"}, secret: groupIf(longKey),
			pattern: `(?:hooks\.slack\.com/(?:services|workflows|triggers)/|/api/webhooks/|hooks\.zapier\.com/hooks/catch/)([\w/-]{12,})`,
		},
		{
			id: "authorization", keywords: []string{"authorization"}, secret: groupIf(headerCredential),
			pattern: `(?i)authorization\\?["']?\]? ?[:=,] ?\\?["'\x60]?(?:[a-z-]{3,12} )?([\w+/~:-][\w+/=.~:|%-]{6,}[\w+/=~-])`,
		},
		{id: "bearer", keywords: []string{"bearer "}, pattern: `(?i)\bbearer ([\w+/~-][\w+/=.~|%-]{6,}[\w+/=~-])`, secret: groupIf(headerCredential)},
		{id: "cookie", keywords: []string{"cookie"}, pattern: `[\s;"'][\w.-]{1,60}=([\w%+/.:|~-][\w%+/=.:|~-]{11,})`, secret: cookie},
		{
			id: "session-cookie", keywords: []string{"sessionid=", "sessid=", ".sid="}, secret: groupIf(func(v string) bool { return longKey(v) && !publicID(v) }),
			pattern: `(?:JSESSIONID|PHPSESSID|\bsessionid|\.sid)=([\w%+/.:-]{16,})`,
		},
	}
}

func longKey(v string) bool { return generated(v, 16) }

func headerCredential(v string) bool {
	return generated(v, 8) || unlikeProse(v) && only(v, isBase64)
}

func urlPassword(m match) span {
	s := m.group(1)
	v := s.of(m.text)
	if port := leading(v, isDigit); port > 0 && port < len(v) && among(v[port], "/?#,") && port <= 5 {
		return span{} // host:8080/@scope/package
	}
	// An @ in the path or query, as in user:password@host/db?owner=a@b, is not ours.
	for i := range len(v) {
		if v[i] != '@' {
			continue
		}
		host := v[i+1:][:leading(v[i+1:], func(c byte) bool { return isName(c) || c == ':' })]
		if rest := v[i+1+len(host):]; len(host) > 1 && rest != "" && among(rest[0], "/?,") && (!random(host) || strings.ContainsAny(host, ".:")) {
			s.end = s.start + i
			break
		}
	}
	return when(!placeholder(s.of(m.text)), s)
}

func cookie(m match) span {
	v := m.group(1).of(m.text)
	if !generated(v, 12) {
		return span{}
	}
	line := strings.ToLower(lineBefore(m.text, m.group(1).start, 2000))
	return when(strings.Contains(line, "cookie:") || strings.Contains(line, `cookie":`) || strings.Contains(line, "--cookie "), m.group(1))
}
