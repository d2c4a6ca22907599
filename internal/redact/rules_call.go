package redact

import "strings"

// callRules find secrets that code passes by position: in a tuple, a list or a call.
func callRules() []rule {
	callees := []string{"auth", "cred", "login", "logon", "signin", "sign_in", "password", "getconnection", "pdo", "mysql"}
	return []rule{
		{
			id: "login-call", keywords: callees, secret: loginCall,
			pattern: `(?i)(` + strings.Join(callees, "|") + `)(\w{0,24})(["']? ?[:=] ?[(\[]|\()`,
		},
		{id: "named-pair", keywords: nameKeywords, pattern: secretName + `["'], ?["']`, secret: namedPair},
		{id: "list-of-secrets", keywords: nameKeywords, pattern: secretName + `["']? ?[:=] ?\[\s{0,40}["']`, secrets: listOfSecrets},
	}
}

// passwordPosition returns which argument of a function is the password, counting from 1, and
// whether it is certain to be one. It returns 0 for other functions.
func passwordPosition(function string) (n int, certain bool) {
	function = strings.ToLower(strings.ReplaceAll(function[strings.LastIndexByte(function, '.')+1:], "_", ""))
	switch {
	case listed(function, "plainauth getconnection pdo mysqli mysqliconnect mysqlconnect"):
		return 3, true
	case listed(function, "setpassword withpassword"):
		return 1, true
	case function == "password":
		return 1, false
	case hasSuffix(function, "basicauth digestauth ntlmauth httpauth userpassword passwordauthentication networkcredential passwordcredentials plaincredentials"):
		return 2, true
	case hasSuffix(function, "auth authenticate authentication authenticator credential credentials creds login logon signin andpassword"):
		return 2, false
	}
	return 0, false
}

func loginCall(m match) span {
	function, _ := nameAt(m.text, span{m.group(1).start, m.group(2).end})
	n, certain := passwordPosition(function)
	if n == 0 {
		return span{}
	}
	args, _ := listItems(m.text, m.group(0).end)
	if len(args) < n || !args[n-1].quoted {
		return span{}
	}
	opening := m.group(3).of(m.text)
	pair := len(args) == 2 && len(opening) > 1 && strings.HasSuffix(opening, "(") // auth=(user, password)
	return when(password.fits(args[n-1].text, certain || pair), args[n-1].span())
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
