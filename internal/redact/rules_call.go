package redact

import "strings"

// callRules find secrets that code passes by position: in a tuple, a list or a call.
func callRules() []rule {
	callees := []string{"auth", "cred", "login", "logon", "signin", "sign_in", "password", "_pw", "connect", "bind", "pdo", "mysql", "sequelize", "wifi"}
	return []rule{
		{
			id: "login-call", keywords: callees, secrets: loginCall,
			pattern: `(?i)(` + strings.Join(callees, "|") + `)([\w.]{0,24})((?:["']? ?[:=]>? ?)?[(\[{])`,
		},
		{id: "parallel-assignment", keywords: nameKeywords, pattern: `, ` + secretName + ` :?= ["'][^\n"']{1,80}["'], `, secret: argument},
		{id: "encoded-login", keywords: []string{"btoa(", "b64encode(", "buffer.from("}, pattern: `(?:btoa|b64encode|Buffer\.from)\(b?["'][\w.@-]{1,60}:`, secret: valueIf(unlikeProse)},
		{id: "named-pair", keywords: nameKeywords, pattern: secretName + `["'], ?["']`, secret: namedPair},
		{id: "list-of-secrets", keywords: nameKeywords, pattern: secretName + `["']? ?[:=] ?\[\s{0,40}["']`, secrets: listOfSecrets},
	}
}

// passwordPosition returns which argument of a function is the password, counting from 1, and
// whether it is certain to be one. It returns 0 for other functions.
func passwordPosition(function string) (n int, certain bool) {
	function = strings.ToLower(strings.ReplaceAll(function[strings.LastIndexByte(function, '.')+1:], "_", ""))
	switch {
	case listed(function, "plainauth getconnection pdo mysqli mysqliconnect mysqlconnect sequelize"):
		return 3, true
	case listed(function, "setpassword withpassword"):
		return 1, true
	case function == "password":
		return 1, false
	case hasSuffix(function, "basicauth digestauth ntlmauth httpauth userpassword passwordauthentication passwordauthenticationtoken networkcredential passwordcredentials plaincredentials"):
		return 2, true
	case hasSuffix(function, "auth authenticate authentication authenticator credential credentials creds login logon signin andpassword"):
		return 2, false
	}
	return 0, false
}

// loginCall goes by position for the functions that it knows. Of any other that
// has to do with logging in, it takes a later argument that looks like a password.
func loginCall(m match) (found []span) {
	function, _ := nameAt(m.text, span{m.group(1).start, m.group(2).end})
	n, certain := passwordPosition(function)
	args, _ := listItems(m.text, m.group(0).end)
	opening := m.group(3).of(m.text)
	pair := len(args) == 2 && len(opening) > 1 && strings.HasSuffix(opening, "(") // auth=(user, password)
	for i, v := range args {
		if v.quoted && (i+1 == n && password.fits(v.text, certain || pair) || i > 0 && typedPassword(v.text)) {
			found = append(found, v.span())
		}
	}
	return found
}

// namedPair reads ("password", "value"), which may also be two names in a list of fields.
func namedPair(m match) span {
	name, _ := nameAt(m.text, m.group(1))
	v := valueAt(m.text, m.group(0).end-1)
	closes := v.quoted && among(byteAt(m.text, v.span().end+1), ")]")
	return when(closes && kindOf(v.text) == harmless && kindOf(name).fits(v.text, false), v.span())
}

func listOfSecrets(m match) (found []span) {
	name, _ := nameAt(m.text, m.group(1))
	k := kindOfEach(name)
	if k == harmless {
		return nil
	}
	items, _ := listItems(m.text, m.group(0).end-1)
	for _, v := range items {
		found = append(found, when(v.quoted && k.fits(v.text, false), v.span()))
	}
	return found
}
